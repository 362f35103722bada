import {
  button,
  copiedLink,
  expect,
  figure,
  finish,
  openAfresh,
  result,
  slider,
  TINY_AGENT,
  test,
} from "./support.js";

test("the demo falls and recovers, and its link gives the same figures again", async ({ page }) => {
  await openAfresh(page, "#agent");
  await expect(page.locator(".worlds svg")).toHaveCount(16);
  await expect(page.getByText("chosen as typical")).toBeVisible();
  await expect(page.locator("[data-struck] .news")).toContainText("“right” has broken!");
  const link = await copiedLink(page);

  await openAfresh(page, link);
  const first = await finish(page);
  expect(first.metrics.riiu_return_before_damage).toBeGreaterThan(0.8);
  expect(first.metrics.riiu_return_after_damage).toBeLessThan(0.4);
  expect(first.metrics.riiu_repair_status).toBe("recovered");
  const { riiu_repair_episodes: episodes, riiu_repair_steps: steps } = first.metrics;
  await expect(figure(page, "repair_episodes")).toHaveAttribute("data-value", String(episodes));
  await expect(page.getByRole("row", { name: "Repair, RIIU" })).toContainText(
    `13 steps${steps} steps (${episodes} episodes)`,
  );
  await expect(page.locator(".actuators")).toContainText("Broken: “right”");
  await expect(page.locator(".news")).toContainText(`RIIU: recovered in ${episodes} episodes`);
  await expect(page.locator(".heat canvas")).toHaveCount(9);
  const shown = await page.locator(".results").innerText();

  await openAfresh(page, link);
  expect(await finish(page)).toEqual(first);
  expect(await page.locator(".results").innerText()).toBe(shown);
});

test("the literal world and a window of 8 each show their reason", async ({ page }) => {
  await openAfresh(page, "#agent?episodes=65");
  await page.getByLabel("Preset").selectOption("literal");
  await finish(page);
  await expect(figure(page, "repair_episodes")).toContainText(/not recovered.*no route leads/);

  await page.getByLabel("Preset").selectOption("window-8");
  await expect(page.locator(".note")).toContainText("a window of 8 steps spans at most 7");
  await expect(figure(page, "auto_phi_percent")).toHaveAttribute("data-value", "0");
});

test("breaks and repairs by hand go into the link, which replays them", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await openAfresh(page, `${TINY_AGENT}&cell=all`);
  await expect(page.locator(".racer")).toHaveCount(4);
  for (let step = 0; step < 3; step++) await button(page, "Step").click();
  await button(page, "Break down").click();
  await expect(page.locator(".actuators")).toContainText("No route is left");
  await expect(page).toHaveURL(/events=break-down-0\.3/);
  await expect(page.locator(".clock")).toHaveText("episode 1 of 30, step 3");

  await button(page, "Play").click();
  await expect(page.locator(".clock")).toContainText(/episode ([3-9]|1\d) /);
  await button(page, "Repair down").click();
  await expect(page).toHaveURL(/repair-down-/);
  const played = await finish(page);
  expect(played.series.gru_return[1]).toBeCloseTo(-0.2);

  await openAfresh(page, await copiedLink(page));
  expect(await finish(page)).toEqual(played);
  await button(page, "Forget these").click();
  await expect(page).not.toHaveURL(/events/);
  expect((await finish(page)).series).not.toEqual(played.series);
});

test("a race over many seeds counts them all, and agrees with the one on show", async ({
  page,
}) => {
  await openAfresh(page, `${TINY_AGENT}&cell=all`);
  const watched = await finish(page);
  await button(page, "6 seeds").click();
  const { series } = await result(page);
  for (const cell of ["riiu", "riiu_no_meta", "gru", "mlp"]) {
    expect(series[`${cell}_seed`]).toEqual([0, 1, 2, 3, 4, 5]);
    expect(series[`${cell}_seed_return_final`][0]).toBe(watched.metrics[`${cell}_return_final`]);
  }
  const card = page.getByRole("region", { name: "Over many seeds" });
  await expect(card.getByText("of 6 recovered")).toHaveCount(4);
});

test("bad links and divergence get messages, and a dead worker a second try", async ({ page }) => {
  await openAfresh(page, "#agent?hidden=2000000&events=<b>x</b>&learning-rate=10");
  await expect(page.getByRole("alert")).toContainText(/hidden.*2000000.*"<b>x<\/b>"/);
  await expect(page.locator(".note")).toContainText(/diverged at step \d+/);
  expect((await result(page)).series.return.length).toBeGreaterThan(0);

  await openAfresh(page, TINY_AGENT);
  await finish(page);
  await page.workers()[0].evaluate(() => addEventListener("message", () => close()));
  await slider(page, "rank").press("ArrowRight");
  await expect(page.getByRole("alert")).toContainText("A worker stopped");
  await button(page, "Try again").click();
  expect((await result(page)).settings.rank).toBe(4);
});

test("a repair by hand is never credited to the agent", async ({ page }) => {
  await openAfresh(page, "#agent?world=corner&episodes=70&events=repair-right-52.0&cell=all");
  const { metrics } = await finish(page);
  expect(metrics.riiu_return_final).toBeGreaterThan(0.8);
  for (const place of [
    figure(page, "repair_episodes").locator(".value"),
    page.locator(".repairs li"),
    page.locator("td[data-heading='Repair, episodes']").first(),
    page.getByRole("row", { name: "Repair, RIIU" }).first(),
  ]) {
    await expect(place).toContainText("repaired by hand");
  }
});

test("each damage is judged on its own, with its own reason", async ({ page }) => {
  await openAfresh(page, "#agent?seed=16&events=break-down-40,repair-down-42");
  const { metrics } = await finish(page);
  await expect(page.locator(".repairs li")).toHaveText([
    /^“down” broke.*repaired by hand.*"down" was repaired by hand 2 episodes after/,
    new RegExp(`^“right” broke.*Latency${metrics.repair_episodes} episodes`),
  ]);
  const latency = figure(page, "repair_episodes");
  await expect(latency).toHaveAttribute("data-value", String(metrics.repair_episodes));
  await expect(latency).not.toContainText("had not learned");
});

test("a median counts only the seeds that are in it", async ({ page }) => {
  await openAfresh(page, "#agent?seeds=8&episodes=45&damage-at=38");
  const { metrics } = await result(page);
  const counted = 8 - metrics.seeds_undefined;
  expect(counted).toBeGreaterThan(1);
  expect(counted).toBeLessThan(8);
  await expect(page.getByRole("row", { name: "Repair, RIIU" }).first()).toContainText(
    `median of ${counted} seeds`,
  );
  await expect(page.locator(".paper-claims thead")).not.toContainText("8");
});
