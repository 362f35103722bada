// How the Reservoir view feels: opening it, moving its sliders, and the size of what it loads.
import { gzipSync } from "node:zlib";
import { onSite } from "./site.js";

/** Runs in the page from its first moment, and notes each change of the Φ figure. */
function watch() {
  window.changes = [];
  window.longTasks = [];
  const note = () => {
    const { value, caveat } = document.querySelector("[data-metric=phi_bits]")?.dataset ?? {};
    const last = window.changes.at(-1);
    if (value && value !== last?.value)
      window.changes.push({ at: performance.now(), value, caveat });
  };
  new MutationObserver(note).observe(document, { subtree: true, attributeFilter: ["data-value"] });
  new PerformanceObserver((tasks) => {
    window.longTasks.push(...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: "longtask" });
}

await onSite(async (page, address) => {
  const bodies = new Map();
  page.context().on("response", (response) => bodies.set(response.url(), response.body()));
  await page.addInitScript(watch);
  const settled = () =>
    page.waitForFunction(() => window.changes.some(({ caveat }) => !caveat), null, { polling: 50 });

  await page.goto(address);
  await settled();
  const opened = await page.evaluate(() => window.changes[0].at);
  await page.evaluate(() => window.longTasks.splice(0));

  // Each move comes while the curves are being filled in, as it would for a user.
  const moves = [];
  for (const setting of ["quadratic-gain", "attention-gain", "rho"]) {
    const slider = page.locator(`[data-setting=${setting}] input[type=range]`);
    for (const step of [1, 1, 1, -1, -1, -1]) {
      await page.waitForTimeout(200);
      const start = await slider.evaluate((input, step) => {
        window.changes.length = 0;
        input.valueAsNumber += step;
        const start = performance.now();
        input.dispatchEvent(new Event("input", { bubbles: true }));
        return start;
      }, step);
      await settled();
      const times = await page.evaluate(() => window.changes.map(({ at }) => at));
      moves.push({ estimate: times.at(-2) - start, settled: times.at(-1) - start });
    }
  }
  const files = await Promise.all(bodies.values());
  return {
    opened,
    moves,
    longTasks: await page.evaluate(() => window.longTasks),
    gzipped: files.reduce((bytes, file) => bytes + gzipSync(file).length, 0),
  };
});
