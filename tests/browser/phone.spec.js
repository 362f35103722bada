import { recording } from "./files.js";
import {
  button,
  choose,
  expect,
  finish,
  PHONE,
  result,
  slider,
  TINY_AGENT,
  test,
  type,
} from "./support.js";

test.use({ viewport: PHONE });

test("a request for a missing file is in sight, with a button that opens it", async ({ page }) => {
  await page.goto("#phi?data=eeg.csv");
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Open that file…").click();
  await (await chooser).setFiles(recording(1));
  expect((await result(page)).settings.data).toBe("eeg.csv");
});

test("an error comes to where the user is, and stays there", async ({ page }) => {
  await page.goto("#reservoir?units=32");
  await page.getByText("More settings").click();
  await type(page, "seed", "many");
  expect(await page.evaluate("scrollY")).toBeGreaterThan(PHONE.height / 2);
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
  await page.getByRole("heading", { name: "The wiring" }).scrollIntoViewIfNeeded();
  await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
});

test("during a drag, the figures at the thumb are marked as old", async ({ page }) => {
  await page.goto("#reservoir?units=32");
  await result(page);
  const glance = await slider(page, "rho").evaluate(async (thumb) => {
    thumb.valueAsNumber--;
    thumb.dispatchEvent(new Event("input", { bubbles: true }));
    const glance = document.querySelector(".glance");
    await new Promise((drawn) => new MutationObserver(drawn).observe(glance, { attributes: true }));
    return [glance.textContent, getComputedStyle(glance.querySelector("b")).textDecorationLine];
  });
  expect(glance).toEqual([expect.stringMatching(/old$/), "line-through"]);
  await result(page);
  await expect(page.locator(".glance .tag")).toHaveCount(0);
});

test("the standings show their repair, and the conditions their cuts", async ({ page }) => {
  const expectInSight = async (heading, count) => {
    const cells = page.locator(`td[data-heading="${heading}"]`);
    await expect(cells).toHaveCount(count);
    for (const cell of await cells.all()) {
      const { x, width } = await cell.boundingBox();
      expect(x + width).toBeLessThan(PHONE.width);
      await expect(cell).not.toBeEmpty();
    }
  };
  await page.goto(`${TINY_AGENT}&cell=all`);
  await finish(page);
  await expectInSight("Repair, episodes", 4);
  await page.goto("#phi");
  await choose(page, recording(1));
  await expectInSight("Its cut", 2);
});
