// From a new seed to the page's result, on a text so short that building the reservoir is all the work.
import { result } from "../../tests/browser/support.js";
import { onSite } from "./site.js";

await onSite(async (page, address) => {
  await page.goto(`${address}#reservoir?units=${process.argv[2]}&measure=phi&valid-chars=100`);
  await result(page);
  return page.getByRole("button", { name: "New seed" }).evaluate(async (button) => {
    const start = performance.now();
    const download = document.querySelector("[aria-label='Download JSON']");
    button.click();
    await new Promise((done) => {
      new MutationObserver(() => download.disabled || done()).observe(download, {
        attributes: true,
      });
    });
    return performance.now() - start;
  });
});
