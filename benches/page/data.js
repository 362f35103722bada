// Seconds from choosing a table to its result, with the settings in a link's query.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { onSite } from "./site.js";

await onSite(async (page, address) => {
  const [path, query] = process.argv.slice(2);
  const hash = createHash("sha256").update(readFileSync(path)).digest("hex");
  await page.goto(`${address}#phi?data=table&data-hash=${hash}&${query}`);
  await page.getByRole("alert").waitFor();
  const start = performance.now();
  await page.locator("[type=file]").setInputFiles(path);
  await page.waitForFunction(() => {
    const refusal = document.querySelector("[role=alert]")?.textContent;
    if (refusal && !refusal.includes("not here")) throw new Error(refusal);
    return document.querySelector("[data-value]");
  });
  return (performance.now() - start) / 1000;
});
