// How long it takes from flipping a unit of Figure 6D to all of its figures.
import { result } from "../../tests/browser/support.js";
import { onSite } from "./site.js";

/** Runs in the page. */
async function flip(unit) {
  const start = performance.now();
  unit.dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
  do await new Promise(requestAnimationFrame);
  while (document.querySelector(".results[data-old]"));
  return performance.now() - start;
}

await onSite(async (page, address) => {
  await page.goto(`${address}#iit`);
  await page.getByLabel("Preset").selectOption("figure-6d");
  await result(page);
  const times = [];
  for (let edit = 0; edit < 12; edit++) {
    times.push(
      await page
        .locator(".unit")
        .nth(edit % 6)
        .evaluate(flip),
    );
  }
  return times;
});
