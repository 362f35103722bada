import { chromium } from "@playwright/test";
import { preview } from "vite";
import { launchOptions } from "../../tests/browser/chromium.js";

/** Serves dist/, calls `measure(page, address)` in a fresh browser, and prints what it returns. */
export async function onSite(measure) {
  const server = await preview({ logLevel: "silent" });
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(600_000);
    console.log(JSON.stringify(await measure(page, server.resolvedUrls.local[0])));
  } finally {
    await browser.close();
    await server.close();
  }
}
