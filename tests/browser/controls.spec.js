// A control shows the value that is in use.
import { recording } from "./files.js";
import { button, choose, expect, field, result, slider, test, type } from "./support.js";

test("Back restores a box that still has the focus", async ({ page }) => {
  await page.goto("#reservoir");
  await type(page, "units", 64);
  await page.goBack();
  await expect(field(page, "units")).toBeFocused();
  await expect(field(page, "units")).toHaveValue("256");
  expect((await result(page)).settings.units).toBe(256);
});

test("the demo comes back after a guide's link and Back, and after Reset", async ({ page }) => {
  await page.goto("#agent");
  const seed = await field(page, "seed").inputValue();
  expect(seed).not.toBe("0");
  await page.getByText("What to try").click();
  for (const goHome of [() => page.goBack(), () => button(page, "Reset").click()]) {
    await page.getByRole("link", { name: "Race all four agents" }).click();
    await expect(page.getByText("chosen as typical")).toBeHidden();
    await goHome();
    await expect(field(page, "seed")).toHaveValue(seed);
    await expect(page.getByText("chosen as typical")).toBeVisible();
  }
});

test("Lag and Cut say when they are overruled, and by what", async ({ page }) => {
  await page.goto("#phi");
  await choose(page, recording(1));
  await page.getByText("More settings").click();
  await type(page, "lag-time", 0.03);
  await type(page, "partition", "Fz,Cz");
  expect((await result(page)).metrics.lag_rows).toBe(3);
  for (const [setting, value] of [
    ["lag", "0.03"],
    ["cut", "Fz,Cz"],
  ]) {
    await expect(field(page, setting)).toHaveValue("overruled");
    await expect(page.locator(`[data-setting=${setting}]`)).toContainText(`is set to ${value}`);
  }
  await page.locator("[data-setting=lag]").getByRole("button").click();
  await expect(field(page, "lag")).toHaveValue("1");
  expect((await result(page)).metrics.lag_rows).toBe(1);
});

test("the Blocks thumb rests only where it is allowed", async ({ page }) => {
  await page.goto("#reservoir?units=24");
  const blocks = slider(page, "blocks");
  await blocks.press("End");
  await expect(field(page, "blocks")).toHaveValue("8");
  const thumb = await blocks.inputValue();
  await blocks.press("ArrowRight");
  await expect(page.getByRole("alert")).toContainText("16 does not divide 24");
  await expect(blocks).toHaveValue(thumb);
  await blocks.press("ArrowLeft");
  await expect(field(page, "blocks")).toHaveValue("4");
});

test("a drag is one step of the history", async ({ page }) => {
  await page.goto("#reservoir?units=32");
  await slider(page, "rho").evaluate((thumb) => {
    for (let step = 0; step < 5; step++) {
      thumb.valueAsNumber--;
      thumb.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
  const { rho } = (await result(page)).settings;
  await expect(page).toHaveURL(new RegExp(`rho=${rho}&`));
  await page.goBack();
  await expect(field(page, "rho")).toHaveValue("0.95");
});

test("a refused value leaves the address when its message is dismissed", async ({ page }) => {
  await page.goto("#reservoir?units=32&rho=NaN");
  await button(page, "Dismiss").click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page).toHaveURL(/rho=0.95&.*units=32/);
});

test("a decimal comma is taken", async ({ page }) => {
  await page.goto("#reservoir?units=32");
  await type(page, "rho", "0,5");
  await expect(field(page, "rho")).toHaveValue("0.5");
  expect((await result(page)).settings.rho).toBe(0.5);
});

test("options show their labels, in the controls and in a pin", async ({ page }) => {
  for (const link of ["#agent", "#reservoir?units=32", "#phi"]) {
    await page.goto(link);
    await field(page, link === "#agent" ? "cell" : "phi-measure").waitFor({ state: "attached" });
    const options = await page.locator("[data-setting] option, .check").allTextContents();
    expect(options.length).toBeGreaterThan(4);
    expect(options.filter((label) => /^[a-z\d-]+$/.test(label))).toEqual([]);
  }
  await result(page);
  await button(page, "Pin this run").click();
  await field(page, "phi-measure").selectOption({ label: "Stochastic interaction" });
  await expect(page.locator(".pinned")).toContainText("Φ measure: Geometric Φ");
});
