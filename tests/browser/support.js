import { execFileSync } from "node:child_process";
import { test as base, expect } from "@playwright/test";

export { expect };

/** Fails any test in which the page throws, or asks anything of another site. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults = [];
    page.on(
      "pageerror",
      (error) => error.message.includes("on purpose") || faults.push(error.stack),
    );
    page.context().on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(baseURL) && !/^(blob|data):/.test(url)) faults.push(`requested ${url}`);
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** The text of a download. Its button is enabled once the present settings have a final result. */
export async function download(page, kind) {
  const started = page.waitForEvent("download", { timeout: 0 });
  await page.getByRole("button", { name: `Download ${kind}` }).click();
  return Buffer.concat(await (await (await started).createReadStream()).toArray());
}

/** The final result of the present settings. */
export async function result(page) {
  return JSON.parse(await download(page, "JSON"));
}

export async function copiedLink(page) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.getByRole("button", { name: "Copy link" }).click();
  return page.evaluate(() => navigator.clipboard.readText());
}

export function phiscope(...words) {
  const program = `${process.env.CARGO_TARGET_DIR ?? "target"}/release/phiscope`;
  return JSON.parse(execFileSync(program, [...words, "--json"], { stdio: "pipe" }));
}

/** The worker that runs the Reservoir view's experiments. */
export async function labWorker(page) {
  const names = await Promise.all(page.workers().map((worker) => worker.evaluate("name")));
  return page.workers()[names.indexOf("lab")];
}

export function slider(page, setting) {
  return page.locator(`[data-setting=${setting}] input[type=range]`);
}

/** A link to each view that computes, with settings that finish soon. */
export const SMALL_VIEWS = [
  "#reservoir?units=32",
  "#agent?episodes=8",
  "#scoreboard?units=128&steps=20&epochs=1&train-chars=5000&valid-chars=2000",
  "#phi?window=1000",
];
