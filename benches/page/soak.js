// The browser's memory through sixty runs in a row, and then a slider dragged for a minute.
import { slider } from "../../tests/browser/support.js";
import { memoryOf, onSite } from "./site.js";

await onSite(async (page, address) => {
  const megabytes = await memoryOf(page);
  const runs = [];
  await page.goto(address);
  for (let run = 0; run < 60; run++) {
    await page.getByRole("button", { name: "New seed" }).click();
    await page.getByRole("button", { name: "Download JSON" }).click({ trial: true });
    runs.push(await megabytes());
  }
  const drag = [];
  for (const end = Date.now() + 60_000; Date.now() < end;) {
    for (const key of ["ArrowRight", "ArrowLeft"]) {
      for (let step = 0; step < 20; step++) {
        await slider(page, "quadratic-gain").press(key, { delay: 25 });
      }
    }
    drag.push(await megabytes());
  }
  return { runs, drag };
});
