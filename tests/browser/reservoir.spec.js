import { chromium } from "@playwright/test";
import { launchOptions } from "./chromium.js";
import { copiedLink, download, expect, phiscope, result, slider, test } from "./support.js";

test("it opens on a running experiment, with every picture drawn", async ({ page }) => {
  await page.goto("");
  const { settings, metrics } = await result(page);
  expect(settings).toMatchObject({ units: 256, "quadratic-gain": 0, corpus: "sample" });
  await expect(page.locator("[data-metric=phi_bits] strong")).toHaveText(
    metrics.phi_bits.toFixed(1),
  );
  const shades = (canvas) =>
    new Set(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data).size;
  const canvases = await page.locator("canvas").all();
  expect(canvases).toHaveLength(9);
  for (const canvas of canvases)
    await expect.poll(() => canvas.evaluate(shades)).toBeGreaterThan(9);
});

test("raising the quadratic gain lowers Φ, first as an estimate", async ({ page }) => {
  await page.goto("");
  const before = (await result(page)).metrics.phi_bits;
  await page.locator("[data-metric=phi_bits]").evaluate((card) => {
    window.seen = [];
    const record = () => window.seen.push([card.dataset.caveat, Number(card.dataset.value)]);
    new MutationObserver(record).observe(card, { attributeFilter: ["data-value"] });
  });
  await slider(page, "quadratic-gain").press("End");
  const after = (await result(page)).metrics.phi_bits;
  expect(after).toBeLessThan(before - 30);

  const [[caveat, estimate], settled] = await page.evaluate(() => window.seen);
  expect([caveat, settled]).toEqual(["estimate", [undefined, after]]);
  expect(Math.abs(estimate - after)).toBeLessThan(5);
  await expect(page.getByText("does not forget")).toBeVisible();
});

test("a copied link gives the same figures in a fresh browser and natively", async ({ page }) => {
  await page.goto("#reservoir?units=128&seed=7&attention-gain=0.5");
  await page.getByLabel("Preset").selectOption("mean-field-16");
  for (let step = 0; step < 4; step++) await slider(page, "quadratic-gain").press("ArrowRight");
  const { metrics, settings } = await result(page);
  expect(settings).toMatchObject({ blocks: 16, seed: 7 });
  const link = await copiedLink(page);

  const browser = await chromium.launch(launchOptions);
  const fresh = await browser.newPage();
  await fresh.goto(link);
  expect((await result(fresh)).metrics).toEqual(metrics);
  await browser.close();

  const native = phiscope("run", link);
  expect(native.settings).toEqual(settings);
  expect(Math.abs(native.metrics.phi_bits - metrics.phi_bits)).toBeLessThan(0.05);
  expect(Math.abs(native.metrics.ridge_valid_bpc - metrics.ridge_valid_bpc)).toBeLessThan(0.002);
});

test("a run that comes after cancelled ones is the same as a first run", async ({ page }) => {
  await page.goto("#reservoir?units=64");
  const first = await result(page);
  for (const key of ["ArrowRight", "ArrowLeft"]) {
    for (let step = 0; step < 10; step++) await slider(page, "attention-gain").press(key);
  }
  expect((await result(page)).metrics).toEqual(first.metrics);
});

test("the proxy's blind spots are shown when the settings reach them", async ({ page }) => {
  await page.goto("");
  await result(page);
  await expect(page.locator(".notes .note")).toHaveCount(0);
  await page.getByLabel("Preset").selectOption("blocks-64");
  await expect(page.getByText("never exchange state")).toBeVisible();
  await page.goto("#reservoir?rho=0");
  await expect(page.locator("[data-metric=phi_bits]")).toContainText("singular");
});

test("a logistic readout gets a figure of its own", async ({ page }) => {
  await page.goto("#reservoir?units=32&measure=ridge,logistic&epochs=2");
  const { logistic_valid_bpc } = (await result(page)).metrics;
  await expect(page.locator("[data-metric=logistic_valid_bpc] strong")).toHaveText(
    logistic_valid_bpc.toFixed(3),
  );
});

test("it recalls what is typed, and expects what comes next", async ({ page }) => {
  await page.goto("");
  await result(page);
  await page.getByLabel("Type to it").fill("<b>At the END</b> of th");
  await expect(page.getByTestId("recalled")).toHaveText(/of␣th$/);
  await expect(page.locator(".likeliest")).toHaveText("e");
});

test("back and forward step through the settings", async ({ page }) => {
  await page.goto("#reservoir?units=64");
  await page.getByRole("button", { name: "New seed" }).click();
  await page.waitForURL(/seed=[1-9]/);
  const { seed } = (await result(page)).settings;
  await page.goBack();
  await expect.poll(async () => (await result(page)).settings.seed).toBe(0);
  await page.goForward();
  await expect.poll(async () => (await result(page)).settings.seed).toBe(seed);
});

test("a run can be pinned, downloaded and taken to the command line", async ({ page }) => {
  await page.goto("#reservoir?units=64");
  const pinned = (await result(page)).metrics.phi_bits;
  await page.getByRole("button", { name: "Pin this run" }).click();
  await page.getByLabel("Preset").selectOption("quadratic-1");
  const { phi_bits } = (await result(page)).metrics;
  await expect(page.locator("[data-metric=phi_bits] .change")).toHaveText(
    `−${(pinned - phi_bits).toFixed(1)} on pinned`,
  );

  expect(String(await download(page, "CSV"))).toContain(`metric,phi_bits,,${phi_bits}\n`);
  expect((await download(page, "PNG")).toString("latin1", 1, 4)).toBe("PNG");
  await page.getByRole("button", { name: "Command line" }).click();
  await expect(page.locator(".command code")).toHaveText([
    /^phiscope run "#reservoir\?v=2&.*quadratic-gain=1&.*"$/,
    /^phiscope run "#reservoir\?v=2&.*quadratic-gain=1&.*" --preset paper$/,
  ]);
});

test("it fits a phone's width", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("#reservoir?units=64");
  await result(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
