// The page says so when a part of it is slow to arrive, does not arrive, or cannot start.
import { test as unguarded } from "@playwright/test";
import { button, expect, holdBack, result, test } from "./support.js";

for (const [pattern, link, what, retry] of [
  ["**/phiscope_bg*.wasm", "#phi", "its program", "Reload"],
  ["**/later_bg*.wasm", "#phi", "this view's program", "Try again"],
  ["**/YourDataView*.js", "#phi", "this view", "Reload"],
  ["**/moby-dick.txt", "#reservoir?units=32&corpus=moby-dick", "the text Moby-Dick", "Try again"],
  ["**/core.worker*.js", "#reservoir?units=32", "one of its scripts", "Try again"],
]) {
  test(`a failed download of ${what} is named, and can be tried again`, async ({
    page,
    context,
  }) => {
    await context.route(pattern, (route) => route.abort());
    await page.goto(link);
    await expect(page.getByRole("alert").locator("p")).toHaveText(
      `The page could not download ${what}. Check your connection, and try again.`,
    );
    await context.unroute(pattern);
    await button(page, retry).click();
    expect((await result(page)).metrics.phi_bits).toBeGreaterThan(0);
  });
}

test("a failed download of a study is named, and can be tried again", async ({ page }) => {
  await page.route("**/riiu*.json", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await page.goto("#papers?study=riiu");
  await expect(page.getByRole("alert")).toContainText("could not download the study");
  await button(page, "Try again").click();
  await expect(page.getByText("phiscope reproduce riiu")).toBeVisible();
});

test("each slow download is named while it lasts", async ({ page }) => {
  const downloads = [
    [await holdBack(page, "**/phiscope_bg*.wasm"), "Downloading phiscope…"],
    [await holdBack(page, "**/YourDataView*.js"), "Downloading this view…"],
    [await holdBack(page, "**/later_bg*.wasm"), "Downloading this view's program…"],
  ];
  await page.goto("#phi", { waitUntil: "commit" });
  for (const [release, words] of downloads) {
    await expect(page.getByText(words)).toBeInViewport();
    release();
  }
  await result(page);
  await expect(page.getByText("Downloading")).toHaveCount(0);
});

test("the page's first script, if it does not arrive, is missed aloud", async ({ page }) => {
  await page.route("**/index-*.js", (route) => route.abort());
  await page.goto("");
  await expect(page.getByRole("alert")).toContainText("could not download its scripts");
});

unguarded("an error while importing leaves a message, not a blank page", async ({ page }) => {
  await page.addInitScript(() => {
    Intl.NumberFormat = undefined;
  });
  await page.goto("");
  await expect(page.getByRole("alert")).toContainText("could not start in this browser");
});

test("a browser whose language is C gets its charts", async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(Navigator.prototype, "language", { get: () => "C" });
  });
  await page.goto("#phi");
  await result(page);
  await expect(page.locator(".chart canvas")).toHaveCount(5);
});
