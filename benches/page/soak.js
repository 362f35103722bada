// The browser's memory through sixty runs in a row, and then a slider dragged for a minute.
import { readFileSync } from "node:fs";
import { slider } from "../../tests/browser/support.js";
import { onSite } from "./site.js";

await onSite(async (page, address) => {
  const browser = await page.context().browser().newBrowserCDPSession();
  // Linux alone has this count, which takes in the workers' wasm memories.
  const megabytes = async () => {
    const { processInfo } = await browser.send("SystemInfo.getProcessInfo");
    const resident = ({ id }) => /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`))[1] / 1e3;
    return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(resident));
  };
  const runs = [];
  await page.goto(address);
  for (let run = 0; run < 60; run++) {
    await page.getByRole("button", { name: "New seed" }).click();
    await page.getByRole("button", { name: "Download JSON" }).click({ trial: true });
    runs.push(await megabytes());
  }
  const drag = [];
  for (const end = Date.now() + 60_000; Date.now() < end; ) {
    for (const key of ["ArrowRight", "ArrowLeft"]) {
      for (let step = 0; step < 20; step++) {
        await slider(page, "quadratic-gain").press(key, { delay: 25 });
      }
    }
    drag.push(await megabytes());
  }
  return { runs, drag };
});
