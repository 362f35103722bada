import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { preview } from "vite";
import { launchOptions } from "../../tests/browser/chromium.js";

const STARTING_MS = 2000;

/** Serves dist/, calls `measure(page, address)` in a fresh browser, and prints what it returns. */
export async function onSite(measure) {
  const server = await preview({ logLevel: "silent" });
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(600_000);
    // A browser keeps the cores busy for a while after it starts, and a user's is already running.
    await page.waitForTimeout(STARTING_MS);
    console.log(JSON.stringify(await measure(page, server.resolvedUrls.local[0])));
  } finally {
    await browser.close();
    await server.close();
  }
}

/** A function that gives the page's memory in megabytes. */
export async function memoryOf(page) {
  const browser = await page.context().browser().newBrowserCDPSession();
  // Linux alone has this count, which takes in the workers' wasm memories.
  return async () => {
    const { processInfo } = await browser.send("SystemInfo.getProcessInfo");
    const resident = ({ id }) => /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`))[1] / 1e3;
    return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(resident));
  };
}
