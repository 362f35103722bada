import {
  button,
  copiedLink,
  download,
  expect,
  figure,
  openAfresh,
  phiscope,
  result,
  tab,
  test,
} from "./support.js";

/** Plays the show to its end, and gives what there is to see of it then. */
async function finish(page) {
  await page.getByRole("slider", { name: "Speed" }).press("End");
  if (await button(page, "Play").isVisible()) await button(page, "Play").click();
  await button(page, "Replay").waitFor();
  return page.locator(".agents canvas").evaluateAll((all) => all.map((canvas) => canvas.ariaLabel));
}

test("it opens on an RIIU that heals beside an MLP that does not, as natively", async ({
  page,
}) => {
  await page.goto("#agent?episodes=1");
  await tab(page, "2. Adapting").click();
  await expect(page.locator(".actuators")).toContainText("After step 16: “right” dies");
  const { metrics } = await result(page);
  expect(metrics.riiu_repair_steps).toBeLessThanOrEqual(13);
  expect(metrics.mlp_repair_status).toBe("not recovered");
  await expect(figure(page, "repair_steps")).toHaveAttribute(
    "data-value",
    String(metrics.riiu_repair_steps),
  );
  await expect(page.locator(".live canvas")).toHaveCount(3);
  const native = phiscope("run", await copiedLink(page)).metrics;
  for (const name of ["riiu_useful_final", "mlp_useful_final", "riiu_auto_phi"]) {
    expect(metrics[name]).toBeCloseTo(native[name], 1);
  }
});

test("faults by hand go into the link, which replays them, and into a clip", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.goto("#adapt?cell=mlp&model=practised&watch=30");
  const step = (count) => expect(page.locator(".arena")).toHaveAttribute("data-step", `${count}`);
  await step(1);
  await button(page, "Kill left").click();
  await step(2);
  await button(page, "Kill right").click();
  await expect(page.getByRole("alert")).toContainText("leaves no route");
  for (const name of ["Swap two…", "Swap up", "Swap right"]) await button(page, name).click();
  await step(3);
  await expect(page).toHaveURL(/events=dead-left-1(,|%2C)swap-up-right-2&/);
  const clip = await download(page, "clip");
  expect(clip.subarray(0, 4).toString("hex")).toBe("1a45dfa3");

  const seen = await finish(page);
  await openAfresh(page, await copiedLink(page));
  expect(await finish(page)).toEqual(seen);
  await button(page, "Forget these").click();
  await button(page, "Play").or(button(page, "Pause")).waitFor();
  expect(await finish(page)).not.toEqual(seen);
});

test("an agent practises in the page, and a wrong file is refused", async ({ page }) => {
  await page.goto(
    "#adapt?cell=mlp&model=practised&hidden=12&meta=2&updates=200&learning-rate=0.01",
  );
  await button(page, "Practise from scratch").click();
  const { settings, metrics } = await result(page);
  expect([settings.model, settings.hidden]).toEqual(["", 12]);
  expect(metrics.useful_before).toBeGreaterThan(0.7);
  await page.locator("[type=file]").setInputFiles("README.md");
  await expect(page.getByRole("alert")).toContainText("not a safetensors file");
});
