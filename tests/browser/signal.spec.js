import { saved } from "./files.js";
import {
  button,
  choose,
  copiedLink,
  expect,
  field,
  figure,
  openAfresh,
  phiscope,
  result,
  slider,
  tab,
  test,
  type,
} from "./support.js";

/** Runs in the page: how many of the truth's pixels the reservoir's drawing comes near, as a share. */
function overlap(canvases) {
  const inked = canvases.map((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const cells = new Set();
    for (let pixel = 0; pixel < data.length / 4; pixel++) {
      if (data[4 * pixel + 3] > 0)
        cells.add(
          [pixel % canvas.width, pixel / canvas.width].map((at) => Math.floor(at / 40)).join(),
        );
    }
    return cells;
  });
  const both = [...inked[0]].filter((cell) => inked[1].has(cell)).length;
  return both / (inked[0].size + inked[1].size - both);
}

test("it learns the Lorenz attractor, draws it unaided, and falls apart with a high gain", async ({
  page,
}) => {
  await page.goto("#reservoir?units=16");
  await tab(page, "Signal").click();
  const { metrics } = await result(page);
  expect(metrics.lyapunov_times).toBeGreaterThan(5);
  await expect(figure(page, "valid_steps")).toContainText("Lyapunov times");
  const likeness = () => page.locator(".orbits canvas").evaluateAll(overlap);
  await expect.poll(likeness).toBeGreaterThan(0.7);

  await slider(page, "rho").press("End");
  expect((await result(page)).metrics.valid_steps).toBeLessThan(20);
  await expect.poll(likeness).toBeLessThan(0.65);

  // Each side keeps its settings, and the tab leads to the side that was open.
  await tab(page, "Papers").click();
  await tab(page, "Reservoir").click();
  await expect(field(page, "rho")).toHaveValue("3");
  await tab(page, "Text").click();
  await expect(field(page, "units")).toHaveValue("16");
});

for (const signal of ["lorenz", "mackey-glass", "narma10"]) {
  test(`a link to ${signal} replays natively`, async ({ page }) => {
    await page.goto(
      `#forecast?signal=${signal}&units=48&topology=small-world&steps=4000&lambda=1e-6`,
    );
    const { metrics, settings } = await result(page);
    const native = phiscope("run", await copiedLink(page));
    expect(native.settings).toEqual(settings);
    for (const name of [
      "test_nrmse",
      "linear_nrmse",
      "persistence_nrmse",
      "memory_capacity",
      "causal_percent",
      "lyapunov_exponent",
      "phi_bits",
    ]) {
      expect(Math.abs(metrics[name] / native.metrics[name] - 1), name).toBeLessThan(0.02);
    }
    await expect(page.locator(".orbits")).toHaveCount(signal === "narma10" ? 0 : 1);
  });
}

test("a table is forecast, its predictions are saved, and its link asks for it", async ({
  page,
}) => {
  const rows = Array.from(
    { length: 1500 },
    (_, row) => `${Math.sin(row / 5) ** 3},${Math.cos(row / 11)}`,
  );
  const path = saved("tides.csv", ["<b>a</b>,b", ...rows].join("\n"));
  await page.goto("#forecast?units=32");
  await choose(page, saved("short.csv", ["a,b", ...rows.slice(0, 30)].join("\n")));
  await expect(page.getByRole("alert")).toContainText("too short");
  await choose(page, path);
  await type(page, "target", "<b>a</b>");
  const { metrics } = await result(page);
  expect(metrics.test_nrmse).toBeLessThan(metrics.persistence_nrmse / 10);
  await expect(figure(page, "valid_steps")).toContainText("all of its inputs");

  const started = page.waitForEvent("download");
  await button(page, "↓ Predictions").click();
  const csv = String(Buffer.concat(await (await (await started).createReadStream()).toArray()));
  expect(csv).toMatch(/^row,<b>a<\/b>,<b>a<\/b> forecast\n1276,.*\n1501,,-?\d\.\d+\n$/s);

  await openAfresh(page, await copiedLink(page));
  await expect(page.getByRole("alert")).toContainText("not here");
  await choose(page, path);
  expect((await result(page)).metrics).toEqual(metrics);
});
