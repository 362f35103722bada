import { withWebGpu } from "./chromium.js";
import { expect, labWorker, phiscope, result, slider, test } from "./support.js";

test.use({ launchOptions: withWebGpu });

// A software adapter manages a few thousand steps a second.
const SMALL = "#reservoir?units=24&train-chars=3000&valid-chars=2000&test-chars=0";

for (const variant of ["", "attention-gain=1&quadratic-gain=0.5&blocks=4&variant=mean-field"]) {
  test(`WebGPU agrees with the CPU ${variant}`, async ({ page }) => {
    await page.goto(`${SMALL}&${variant}&backend=gpu`);
    const gpu = await result(page);
    await expect(page.locator(".status")).toContainText(/^GPU.*software/);

    const cpu = phiscope("run", `${SMALL}&${variant}&backend=cpu`);
    const tolerances = { phi_bits: 0.05, ridge_valid_bpc: 0.002, decode_depth: 0.05 };
    for (const [metric, tolerance] of Object.entries(tolerances)) {
      expect(cpu.metrics[metric]).toBeGreaterThan(0);
      expect(Math.abs(gpu.metrics[metric] - cpu.metrics[metric])).toBeLessThan(tolerance);
    }
  });
}

test("a lost device gives way to the CPU, and the badge says so", async ({ page }) => {
  await page.goto(`${SMALL}&backend=gpu`);
  expect((await result(page)).backend).toBe("gpu");
  const lab = await labWorker(page);
  await lab.evaluate(() => {
    const { createBuffer } = GPUDevice.prototype;
    GPUDevice.prototype.createBuffer = function (descriptor) {
      this.destroy();
      return createBuffer.call(this, descriptor);
    };
  });
  await slider(page, "rho").press("ArrowLeft");
  expect((await result(page)).metrics.phi_bits).toBeGreaterThan(0);
  await expect(page.locator(".status")).toContainText(/^CPU.*lost/);
});
