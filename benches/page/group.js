// Seconds from choosing a group's files to its result.
import { onSite } from "./site.js";

await onSite(async (page, address) => {
  await page.goto(`${address}#group?data=awaited&paired=rest,task`);
  await page.getByRole("alert").waitFor();
  const start = performance.now();
  await page.locator("[type=file]").setInputFiles(process.argv.slice(2));
  await page.locator("[data-value]").waitFor();
  return { seconds: (performance.now() - start) / 1000 };
});
