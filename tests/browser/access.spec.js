import AxeBuilder from "@axe-core/playwright";
import { expect, result, SMALL_VIEWS, slider, test } from "./support.js";

for (const link of [...SMALL_VIEWS, "#papers?study=phi-anatomy", "#nowhere"]) {
  test(`axe finds no fault in ${link}, light and wide or dark and narrow`, async ({ page }) => {
    await page.goto(link);
    if (SMALL_VIEWS.includes(link)) await result(page);
    else
      await page
        .locator(link === "#nowhere" ? ".problem" : ".claim")
        .first()
        .waitFor();
    await page.locator("details").evaluateAll((all) => {
      for (const details of all.slice(0, 4)) details.open = true;
    });
    for (const [colorScheme, width] of [
      ["light", 1400],
      ["dark", 360],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      // The page has no frames, so axe need not open a second page to join their results.
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      expect(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
      ).toEqual([]);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(width);
    }
  });
}

test("with reduced motion, nothing moves until it is asked to", async ({ page }) => {
  const moving = () =>
    page.evaluate(
      () => document.getAnimations().filter((one) => one.playState === "running").length,
    );
  await page.goto("#reservoir?units=32");
  await result(page);
  await expect.poll(moving).toBeGreaterThan(0);

  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.reload();
  await result(page);
  expect(await moving()).toBe(0);
  await page.getByRole("link", { name: "Agent", exact: true }).click();
  await expect(page.getByRole("button", { name: "Play" })).toBeVisible();
  expect(await moving()).toBe(0);
});

test("each view has a guide, whose links lead to settings that it takes", async ({ page }) => {
  for (const view of ["#reservoir", "#agent", "#iit", "#scoreboard", "#phi", "#papers"]) {
    await page.goto(view);
    await page.getByText("What to try").click();
    await expect(page).toHaveTitle(/ · phiscope$/);
    for (const link of await page.locator(".guide a").all()) {
      await link.click();
      await expect(page).toHaveURL(new RegExp(`${view}\\?`));
      await expect(page.getByRole("alert")).toHaveCount(0);
    }
    expect(await page.locator(".guide a").count()).toBeGreaterThan(0);
  }
});

test("back and forward go through views as they were left", async ({ page }) => {
  await page.goto("#phi");
  await slider(page, "coupling").fill("2");
  await expect(page).toHaveURL(/coupling=0.1/);
  await page.getByRole("link", { name: "Papers" }).click();
  await page.getByRole("link", { name: "The RIIU" }).click();
  await page.goBack();
  await expect(page.locator("[aria-current]")).toHaveText([
    "Papers",
    "Two mechanisms that lower Φ",
  ]);
  await page.goBack();
  expect((await result(page)).settings.coupling).toBe(0.1);
  await page.goBack();
  await expect(page.getByRole("textbox", { name: "Coupling" })).toHaveValue("0.3");
  await page.goForward();
  await page.goForward();
  await expect(page).toHaveTitle("Papers · phiscope");
});

test("on a phone, the figures stay in sight while a slider moves", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await page.goto("#reservoir?units=32");
  await slider(page, "quadratic-gain").fill("20");
  await slider(page, "quadratic-gain").scrollIntoViewIfNeeded();
  await expect(page.locator(".glance")).toBeInViewport();
  const { metrics } = await result(page);
  await expect(page.locator(".glance")).toContainText(metrics.phi_bits.toFixed(1));
});

test("a server that does not know wasm's media type will do", async ({ page }) => {
  await page.route("**/*.wasm", async (route) =>
    route.fulfill({ response: await route.fetch(), contentType: "application/octet-stream" }),
  );
  await page.goto("#phi");
  expect((await result(page)).metrics.phi_bits).toBeGreaterThan(0.1);
});
