import { copiedLink, expect, phiscope, result, slider, test } from "./support.js";

const SMALL = "#scoreboard?units=128&steps=60&epochs=2&train-chars=20000&valid-chars=3000&seed=3";

function model(page, id) {
  return page.locator(`[data-model=${id}]`);
}

test("it trains every model, and agrees with the command line", async ({ page }) => {
  await page.goto(SMALL);
  const shown = await result(page);
  const native = phiscope("run", await copiedLink(page));
  expect(shown.settings).toEqual(native.settings);
  expect(Object.keys(shown.metrics)).toEqual(Object.keys(native.metrics));
  for (const [name, value] of Object.entries(native.metrics)) {
    expect(Math.abs(shown.metrics[name] - value), name).toBeLessThan(0.002);
  }
  await expect(page.locator("[data-metric=logistic_128_valid_bpc] strong")).toHaveText(
    shown.metrics.logistic_128_valid_bpc.toFixed(3),
  );
  await expect(page.getByRole("img", { name: /against trainable.*7 lines/ })).toBeVisible();
  expect(shown.notes).toEqual(native.notes);
  await expect(page.locator(".notes")).toContainText("still learning fast");
  await expect(page.locator(".ranking tbody tr")).toHaveCount(16);
  await expect(page.locator(".ranking tbody tr").first()).toContainText("Kneser-Ney");
});

test("each model reads a prompt and goes on with it", async ({ page }) => {
  await page.goto(SMALL);
  await page.getByLabel("All 16 models").check();
  await page.getByLabel("Give them a prompt").fill("<b>The Qz");
  await expect(page.locator("[data-model] dd b")).toHaveText(Array(16).fill("b the qz"));
  await expect(page.locator("samp")).toHaveText(Array(16).fill(/^[a-z ]{200}$/));

  const letters = model(page, "add_alpha_2").locator("[data-surprise]");
  const shade = (at) => letters.nth(at).evaluate((one) => one.style.getPropertyValue("--surprise"));
  expect(Number(await shade(7))).toBeGreaterThan(2 * Number(await shade(4)));
  await letters.nth(7).hover();
  await expect(page.locator(".continuations output")).toHaveText(/“z”: [\d.]+ bits/);

  const unigram = model(page, "add_alpha_1").locator("samp");
  const first = await unigram.textContent();
  await page.getByRole("button", { name: "Write again" }).click();
  await expect(unigram).not.toHaveText(first);
  await page.getByLabel("Temperature").press("Home");
  await expect.poll(() => unigram.textContent()).toBe(" ".repeat(200));
});

test("curves grow live, and a change retrains only what it touches", async ({ page }) => {
  await page.goto(SMALL);
  const before = await result(page);
  const seconds = page.getByRole("row", { name: "Logistic readout, 128" }).locator("td").last();
  const took = await seconds.textContent();

  const steps = page.locator("[data-setting=steps] .field");
  await steps.fill("10000000");
  await steps.press("Enter");
  const figure = page.locator("[data-metric=transformer_128_valid_bpc][data-caveat=learning]");
  await expect(figure).toHaveAttribute("data-value", /^\d/);
  const points = async () =>
    Number(await page.locator(".learning").last().getAttribute("data-points"));
  await expect.poll(points).toBeGreaterThan(await points());
  await expect(model(page, "logistic_128").locator("samp")).toBeVisible();
  await expect(seconds).toHaveText(took);

  await steps.fill("60");
  await steps.press("Enter");
  expect((await result(page)).metrics).toEqual(before.metrics);
});

test("a run that diverges says so, and the others stand", async ({ page }) => {
  await page.goto(`${SMALL}&learning-rate=10`);
  const { metrics } = await result(page);
  expect(metrics.transformer_128_valid_bpc).toBeNull();
  expect(metrics.ridge_128_valid_bpc).toBeLessThan(4);
  await expect(page.locator("[data-metric=transformer_128_valid_bpc]")).toContainText(
    "diverged at",
  );
  await expect(model(page, "transformer_128")).toContainText("diverged at step");
});

test("a text too short for the context gets a message, and the page goes on", async ({ page }) => {
  await page.goto(`${SMALL}&train-chars=100&context=128`);
  await expect(page.getByRole("alert")).toContainText("context 128 needs at least 129");
  await page.getByText("More settings").click();
  await slider(page, "context").press("Home");
  expect((await result(page)).settings.context).toBe(16);
});

test("workers that die with their models get a message, and another try", async ({ page }) => {
  await page.goto(SMALL);
  const { metrics } = await result(page);
  await expect(page.locator("samp")).toHaveCount(6);
  for (const worker of page.workers()) await worker.evaluate(() => void setTimeout(close));
  await page.getByLabel("Give them a prompt").fill("whale");
  await expect(page.getByRole("alert")).toContainText("A worker stopped");
  await page.getByRole("button", { name: "Try again" }).click();
  expect((await result(page)).metrics).toEqual(metrics);
  await expect(model(page, "ridge_128")).toContainText("whale");
});
