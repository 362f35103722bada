import { createServer } from "node:http";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { finish, phiscope, SMALL_VIEWS } from "./support.js";

/** Playwright drives only its own build of Firefox. Puppeteer drives the one that users have. */
async function inFirefox(use) {
  // Whatever the browser itself would fetch ends here, and never leaves this machine.
  const proxy = createServer((_, response) => response.destroy()).listen(0, "127.0.0.1");
  await new Promise((listening) => proxy.on("listening", listening));
  const extraPrefsFirefox = { "network.proxy.type": 1, "network.proxy.failover_direct": false };
  for (const kind of ["http", "ssl"]) {
    extraPrefsFirefox[`network.proxy.${kind}`] = "127.0.0.1";
    extraPrefsFirefox[`network.proxy.${kind}_port`] = proxy.address().port;
  }
  const executablePath = process.env.FIREFOX;
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox });
  try {
    await use(await browser.newPage());
  } finally {
    await browser.close();
    proxy.close();
  }
}

const DOWNLOAD = "[aria-label='Download JSON']:enabled";

async function open(page, address, selector) {
  await page.goto("about:blank");
  await page.goto(address);
  await shows(page, selector);
}

/** Waits for an element. A failure shows what the page was saying. */
function shows(page, selector) {
  const look = (selector) => Boolean(document.querySelector(selector)) || document.body.textContent;
  return expect.poll(() => page.evaluate(look, selector).catch(String), page.url()).toBe(true);
}

test("every view works in Firefox, and asks nothing of another site", ({ baseURL }) =>
  inFirefox(async (page) => {
    const [faults, requests] = [[], []];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => requests.push(request.url()));
    for (const link of SMALL_VIEWS) {
      await open(page, baseURL + link, DOWNLOAD);
      expect(await page.$("[role=alert]")).toBeNull();
      if (/^#(agent|adapt)/.test(link)) continue;
      const { metric, value } = await page.$eval("[data-value]", ({ dataset }) => ({ ...dataset }));
      expect(Math.abs(value - phiscope("run", link).metrics[metric])).toBeLessThan(0.05);
    }
    await open(page, `${baseURL}#papers`, ".claim");

    expect(faults).toEqual([]);
    expect(requests.some((url) => url.endsWith(".wasm"))).toBe(true);
    expect(
      requests.filter((url) => !url.startsWith(baseURL) && !/^(blob|data|about):/.test(url)),
    ).toEqual([]);
  }));

test("an agent's link replays in Firefox exactly as in Chromium", async ({ page, baseURL }) => {
  const link = "#agent?cell=all&episodes=60&damage-at=40&seed=16&events=break-up-20.3,repair-up-30";
  await page.goto(link);
  const inChromium = await finish(page);
  // Runs that had learned nothing would agree whatever the arithmetic.
  expect(Math.max(...inChromium.series.riiu_return)).toBeGreaterThan(0.5);

  await inFirefox(async (page) => {
    await open(page, baseURL + link, "[aria-label=Speed]");
    await page.focus("[aria-label=Speed]");
    await page.keyboard.press("End");
    await shows(page, DOWNLOAD);
    const json = await page.$eval(
      DOWNLOAD,
      (button) =>
        new Promise((resolve) => {
          HTMLAnchorElement.prototype.click = async function () {
            resolve((await fetch(this.href)).text());
          };
          button.click();
        }),
    );
    const { metrics, series, settings } = JSON.parse(json);
    expect({ metrics, series, settings }).toEqual(inChromium);
  });
});
