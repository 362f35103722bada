import { novel } from "./files.js";
import {
  button,
  copiedLink,
  download,
  expect,
  labWorker,
  result,
  slider,
  test,
} from "./support.js";

const SMALL = "#reservoir?units=32&seed=3";
const MARKUP = "<img src=x onerror=alert(1)>";

for (const [part, words] of [
  ["units=2000000", /units.*4,096.*2000000/],
  ["rho=NaN", /rho.*NaN/],
  ["colour=red", /colour/],
  ["v=3", /version.*3/],
  ["blocks=7", /blocks.*7.*divide/],
  [`rho=${encodeURIComponent(MARKUP)}`, MARKUP],
]) {
  test(`a link with ${part} names it and keeps the rest`, async ({ page }) => {
    await page.goto(`#reservoir?seed=3&measure=phi&${part}`);
    await expect(page.getByRole("alert")).toContainText(words);
    expect((await result(page)).settings).toMatchObject({ seed: 3, units: 256, rho: 0.95 });
    await expect(page.locator("img")).toHaveCount(0);
  });
}

test("a link to an unknown view says so", async ({ page }) => {
  await page.goto("#reservior?units=32");
  await expect(page.getByRole("alert")).toContainText("reservior");
});

test("with a null adapter the CPU runs, and the badge says why", async ({ page }) => {
  await page.goto(`${SMALL}&backend=gpu`);
  expect((await result(page)).metrics.phi_bits).toBeGreaterThan(0);
  await expect(page.locator(".status")).toContainText(/^CPU.*no GPU adapter/);
});

test("with no WebGPU at all the CPU runs", async ({ page, context }) => {
  await context.route(/\.worker/, async (route) => {
    const response = await route.fetch();
    const body = `delete WorkerNavigator.prototype.gpu;${await response.text()}`;
    await route.fulfill({ response, body });
  });
  await page.goto(`${SMALL}&backend=gpu`);
  expect((await result(page)).metrics.phi_bits).toBeGreaterThan(0);
  const lab = await labWorker(page);
  expect(await lab.evaluate(() => "gpu" in navigator)).toBe(false);
  await expect(page.locator(".status")).toContainText(/^CPU.*no GPU adapter/);
});

for (const [how, die] of Object.entries({
  throws: () => {
    throw new Error("on purpose");
  },
  "is killed": () => close(),
})) {
  test(`a worker that ${how} gets a message, and the page goes on`, async ({ page }) => {
    await page.goto(SMALL);
    const { metrics } = await result(page);
    await expect(button(page, "Stop")).toBeDisabled();
    const lab = await labWorker(page);
    // It dies on hearing of the next run.
    await lab.evaluate(`addEventListener("message", ${die})`);
    await slider(page, "rho").press("ArrowLeft");
    await expect(page.getByRole("alert")).toContainText("A worker stopped");
    await page.getByRole("button", { name: "Try again" }).click();
    expect((await result(page)).settings.rho).toBeLessThan(0.95);
    await slider(page, "rho").press("ArrowRight");
    expect((await result(page)).metrics).toEqual(metrics);
  });
}

test("a helper that throws gets a message, and helpers end with their worker", async ({ page }) => {
  await page.goto(SMALL);
  await result(page);
  await expect(button(page, "Stop")).toBeDisabled();
  const lab = await labWorker(page);
  const helpers = page.workers().filter((worker) => worker !== lab);
  expect(helpers.length).toBeGreaterThan(0);
  for (const helper of helpers) {
    await helper.evaluate(() => {
      MessagePort.prototype.postMessage = () => reportError(new Error("on purpose"));
    });
  }
  await slider(page, "rho").press("ArrowLeft");
  await expect(page.getByRole("alert")).toContainText("A worker stopped");
  await expect.poll(() => page.workers().length).toBe(0);
  await page.getByRole("button", { name: "Try again" }).click();
  expect((await result(page)).settings.rho).toBeLessThan(0.95);
});

async function open(page, name, buffer) {
  await page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer });
}

test("a text that cannot be used says how much was found", async ({ page }) => {
  await page.goto(SMALL);
  for (const [content, words] of [
    ["", /has 0 usable.*1,000/],
    ["a".repeat(50), /has 50 usable.*1,000/],
    ["信息整合理论".repeat(500), /Latin alphabet/],
    ["\0\x01\x02".repeat(900), /not UTF-8/],
  ]) {
    await open(page, "mine.txt", Buffer.from(content));
    await expect(page.getByRole("alert")).toContainText(words);
  }
  expect((await result(page)).corpus.name).toBe("sample");
});

test("a file as Windows saves it gives the figures of the pasted text", async ({ page }) => {
  await page.goto(SMALL);
  const text = novel(40_000);
  await page.getByRole("button", { name: "Paste text" }).click();
  await page.getByLabel("Your text").fill(text);
  await page.getByRole("button", { name: "Use this text" }).click();
  await page.waitForURL(/pasted/);
  const pasted = await result(page);

  const saved = `\ufeff${text.toUpperCase().replaceAll("\n", "\r\n").replaceAll("E", "É")}`;
  await open(page, `=1+1 ${MARKUP}`, Buffer.from(saved, "utf16le"));
  await page.waitForURL(/onerror/);
  const { corpus, metrics } = await result(page);
  expect([corpus.hash, metrics]).toEqual([pasted.corpus.hash, pasted.metrics]);
  expect(String(await download(page, "CSV"))).toContain(`,'=1+1 <img`);
  await expect(page.locator("img")).toHaveCount(0);
});

test("a link to a text that is not here asks for it, and runs on no other", async ({ page }) => {
  await page.goto(SMALL);
  const file = Buffer.from(novel(30_000));
  await open(page, "whale.txt", file);
  await page.waitForURL(/whale/);
  const { metrics } = await result(page);

  await page.goto(await copiedLink(page));
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("“whale.txt”, which is not here");
  await expect(page.locator("[data-metric]")).toHaveCount(0);
  await open(page, "whale.txt", file);
  expect((await result(page)).metrics).toEqual(metrics);
});

test("Moby-Dick is at hand", async ({ page }) => {
  await page.goto(SMALL);
  await page.getByLabel("Text", { exact: true }).selectOption("moby-dick");
  expect((await result(page)).corpus).toMatchObject({ name: "moby-dick", train_chars: 300_000 });
});

test("a view that is visited again and again keeps one worker, and its helpers", async ({
  page,
}) => {
  const browser = await page.context().newCDPSession(page);
  const workersInMemory = async () => {
    const { result } = await browser.send("Runtime.evaluate", { expression: "Worker.prototype" });
    const { objects } = await browser.send("Runtime.queryObjects", {
      prototypeObjectId: result.objectId,
    });
    const { objectId, description } = objects;
    await browser.send("Runtime.releaseObject", { objectId });
    return description;
  };
  for (let visit = 0; visit < 3; visit++) {
    await page.goto("#nowhere");
    await page.goto("#reservoir?units=32");
    await page.locator("[data-value]").first().waitFor();
  }
  const helpers = await page.evaluate("Math.min(navigator.hardwareConcurrency, 8)");
  await expect.poll(workersInMemory, { timeout: 20_000 }).toBe(`Array(${1 + helpers})`);
});
