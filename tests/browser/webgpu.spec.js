import { withWebGpu } from "./chromium.js";
import { button, expect, labWorker, phiscope, result, slider, test } from "./support.js";

test.use({ launchOptions: withWebGpu });

// A software adapter manages a few thousand steps a second.
const SMALL = "#reservoir?units=24&train-chars=3000&valid-chars=2000&test-chars=0";

for (const variant of ["", "attention-gain=1&quadratic-gain=0.5&blocks=4&variant=mean-field"]) {
  test(`WebGPU agrees with the CPU ${variant}`, async ({ page }) => {
    test.slow();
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

test("the speed test times the CPU, and says why it timed no GPU", async ({ page, context }) => {
  // At its real size it takes half a minute.
  await context.route("**/assets/index-*.js", async (route) => {
    const response = await route.fetch();
    const small = "#speed?units=16&train-chars=1000";
    await route.fulfill({ response, body: (await response.text()).replace("#speed", small) });
  });
  await page.goto(SMALL);
  await button(page, "Time the CPU and the GPU").click();
  const card = page.getByRole("region", { name: "Speed on this machine" });
  await expect(card.locator("tbody tr")).toHaveText(Array(3).fill(/units.*\d s–––$/));
  await expect(card).toContainText("the only GPU adapter is a software one");
});
