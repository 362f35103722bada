// How soon the practised agents move and are examined, and how long an RIIU takes to practise.
import { openAfresh, result } from "../../tests/browser/support.js";
import { onSite } from "./site.js";

const UPDATES = 300;

await onSite(async (page, address) => {
  let start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  await page.goto(`${address}#adapt`);
  await page.locator(".agents canvas").first().waitFor();
  const moving = seconds();
  await result(page);
  const examined = seconds();

  start = performance.now();
  await openAfresh(page, `${address}#adapt?updates=${UPDATES}&watch=1`);
  await page.locator(".agents canvas").waitFor();
  return { moving, examined, updates: UPDATES, practised: seconds() };
});
