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
  "#forecast?units=32&steps=3000",
  "#agent?episodes=8",
  "#scoreboard?units=128&steps=20&epochs=1&train-chars=5000&valid-chars=2000",
  "#phi?window=1000&atoms=on",
  "#group?data=simulated-eeg%0Asimulated-eeg&order=2&atoms=on",
  "#iit",
  "#adapt?cell=mlp&model=practised&watch=20&events=dead-up-1",
];

export const TINY_AGENT =
  "#agent?layers=2&hidden=6&meta=3&window=12&rank=2&episodes=30&damage-at=20";
export const PHONE = { width: 360, height: 640 };

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export function tab(page, name) {
  return page.getByRole("link", { name, exact: true });
}

export function figure(page, metric) {
  return page.locator(`[data-metric=${metric}]`);
}

/** A setting's box or menu. */
export function field(page, setting) {
  return page.locator(`[data-setting=${setting}] :is(input:not([type]), select)`);
}

export async function type(page, setting, value) {
  await field(page, setting).fill(String(value));
  await field(page, setting).press("Enter");
}

/** Opens a link as someone would who was sent it. */
export async function openAfresh(page, link) {
  await page.goto("about:blank");
  await page.goto(link);
}

/** Gives the page a file, and waits until it has been taken or refused. */
export async function choose(page, file) {
  await page.locator("[type=file]").setInputFiles(file);
  await expect(page.locator(".status")).not.toContainText("Reading");
}

export async function paste(page, text) {
  if (await page.getByLabel("Your text").isHidden()) await button(page, "Paste text…").click();
  await page.getByLabel("Your text").fill(text);
  await button(page, "Use this text").click();
  await expect(page.locator(".status")).not.toContainText("Reading");
}

/** Plays the Agent view to its end, and gives what must be the same on every replay. */
export async function finish(page) {
  await page.getByRole("slider", { name: "Speed" }).press("End");
  if (await button(page, "Play").isVisible()) await button(page, "Play").click();
  const { metrics, series, settings } = await result(page);
  return { metrics, series, settings };
}

/** Holds back the answers to some requests until the returned function is called. */
export async function holdBack(page, pattern) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(pattern, (route) => released.then(() => route.continue()));
  return release;
}
