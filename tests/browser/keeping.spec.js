// Work outlasts a visit to another view, and can be stopped.
import {
  button,
  expect,
  field,
  figure,
  finish,
  result,
  SMALL_VIEWS,
  TINY_AGENT,
  tab,
  test,
  type,
} from "./support.js";

const [RESERVOIR, , , SCOREBOARD] = SMALL_VIEWS;

async function lookAtPapers(page, backTo) {
  await tab(page, "Papers").click();
  await page.locator(".claim").first().waitFor();
  await tab(page, backTo).click();
}

/** Gives a function that tells whether the workers of now are all still alive. */
async function watchWorkers(page) {
  await expect.poll(() => page.workers().length).toBeGreaterThan(0);
  const workers = page.workers();
  return () => workers.every((worker) => page.workers().includes(worker));
}

test("a pin and what was typed outlast a visit to another view", async ({ page }) => {
  await page.goto(RESERVOIR);
  await result(page);
  await button(page, "Pin this run").click();
  await page.getByLabel("Type to it").fill("the whale");
  await type(page, "quadratic-gain", 1);
  const { seconds } = await result(page);
  const change = await figure(page, "phi_bits").locator(".change").textContent();
  await lookAtPapers(page, "Reservoir");
  await expect(figure(page, "phi_bits").locator(".change")).toHaveText(change);
  await expect(page.getByLabel("Type to it")).toHaveValue("the whale");
  expect((await result(page)).seconds).toBe(seconds);
});

test("the Scoreboard's models and prompt outlast a visit to another view", async ({ page }) => {
  await page.goto(SCOREBOARD);
  const before = await result(page);
  await page.getByLabel("Give them a prompt").fill("call me");
  await lookAtPapers(page, "Scoreboard");
  await expect(page.locator("[data-model] dd b")).toHaveText(Array(6).fill("call me"));
  // Models that were trained again would have taken another time.
  expect(await result(page)).toEqual(before);
});

test("many seeds go on training in another view, and outlast it and Back", async ({ page }) => {
  await page.goto(TINY_AGENT);
  await button(page, "50 seeds").click();
  await tab(page, "Papers").click();
  await expect(tab(page, "Agent")).toHaveAttribute("title", /still working/);
  await expect(tab(page, "Agent")).toHaveAttribute("title", "");
  await tab(page, "Agent").click();
  const before = await result(page);
  expect(before.series.seed).toHaveLength(50);

  await button(page, "New seed").click();
  await page.waitForURL(/seed=[1-9]/);
  await page.goBack();
  await expect(field(page, "seed")).toHaveValue("0");
  expect(await result(page)).toEqual(before);
});

for (const [link, setting, short] of [
  ["#reservoir?units=2048&corpus=moby-dick", "units", 32],
  [SCOREBOARD.replace("steps=20", "steps=10000000"), "steps", 20],
  ["#phi?samples=1000000&lags=200&window=2000&window-step=100", "samples", 5000],
]) {
  test(`Stop ends ${link}, and its workers live to take the next run`, async ({ page }) => {
    await page.goto(link);
    await page.locator("progress[value]:not([value='0'])").waitFor();
    const areAlive = await watchWorkers(page);
    await button(page, "Stop").click();
    await expect(page.locator(".status")).toContainText("Stopped. The figures are not final.");
    await expect(page.getByRole("progressbar")).toHaveCount(0);
    await button(page, "Continue").click();
    await expect(page.getByRole("progressbar")).toBeVisible();
    await button(page, "Stop").click();

    await type(page, setting, short);
    expect((await result(page)).settings[setting]).toBe(short);
    expect(areAlive()).toBe(true);
  });
}

test("many seeds that are stopped and continued give what they give unstopped", async ({
  page,
}) => {
  await page.goto(`${TINY_AGENT}&cell=all&seeds=20`);
  const card = page.getByRole("region", { name: "Over many seeds" });
  await card.locator(".table").waitFor();
  await button(page, "Stop training").click();
  await expect(card.locator("h2 .tag")).toHaveText("stopped");
  await expect(button(page, "Download JSON")).toBeDisabled();
  await button(page, "Train the rest").click();
  const interrupted = await finish(page);
  await page.reload();
  expect(await finish(page)).toEqual(interrupted);
});

test("Stop pauses the race on show", async ({ page }) => {
  await page.goto("#agent");
  await button(page, "Stop").click();
  await expect(button(page, "Play")).toBeVisible();
  await button(page, "Continue").click();
  await expect(button(page, "Pause")).toBeVisible();
});
