// How soon a map of each figure is there, coarse and whole, from choosing that figure.
import { result } from "../../tests/browser/support.js";
import { onSite } from "./site.js";

const [COARSE, WHOLE] = [16, 256];

/** Runs in the page. */
async function timeMap(menu, [metric, counts]) {
  const [map, start, times] = [menu.closest(".map"), performance.now(), []];
  menu.value = metric;
  menu.dispatchEvent(new Event("change", { bubbles: true }));
  for (const count of counts) {
    do await new Promise((next) => setTimeout(next, 10));
    while (map.dataset.caveat === "old" || map.dataset.cells < count);
    times.push(performance.now() - start);
  }
  return times;
}

await onSite(async (page, address) => {
  await page.goto(`${address}${process.argv[2]}`);
  await result(page);
  const menu = page.getByLabel("The map's figure");
  const metrics = await menu.evaluate(({ options }) => [...options].map(({ value }) => value));
  const first = await menu.inputValue();
  const times = {};
  // The first is already under way, so it comes last.
  for (const metric of [...metrics.filter((metric) => metric !== first), first]) {
    times[metric] = await menu.evaluate(timeMap, [metric, [COARSE, WHOLE]]);
  }
  return times;
});
