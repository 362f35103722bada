// Opens each link in turn, and gives the result that the page settles on.
import { result } from "../../tests/browser/support.js";
import { onSite } from "./site.js";

await onSite(async (page, address) => {
  const results = [];
  for (const link of process.argv.slice(2)) {
    await page.goto("about:blank");
    await page.goto(address + link);
    results.push(await result(page));
  }
  return results;
});
