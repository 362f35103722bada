// A pin compares like with like, and a download says all that the screen does.
import { novel, recording, saved } from "./files.js";
import {
  button,
  choose,
  download,
  expect,
  field,
  figure,
  finish,
  result,
  TINY_AGENT,
  test,
  type,
} from "./support.js";

test("a pin of six seeds differs in nothing from itself", async ({ page }) => {
  await page.goto(`${TINY_AGENT}&seeds=6`);
  const { metrics } = await finish(page);
  await button(page, "Replay").waitFor();
  const watched = Number(await figure(page, "auto_phi_percent").getAttribute("data-value"));
  expect(watched).not.toBeCloseTo(100 * metrics.auto_phi_mean, 2);
  await button(page, "Pin this run").click();
  await expect(page.locator(".results .change")).toHaveText(Array(2).fill("same as pinned"));
  const many = page.getByRole("region", { name: "Over many seeds" });
  await expect(many.locator(".u-legend").first()).toContainText("pinned RIIU");
});

for (const [link, measure, metric] of [
  ["#reservoir?units=32", "geometric", "phi_bits"],
  ["#phi", "stochastic-interaction", "phi_corrected_bits"],
]) {
  test(`in ${link}, one measure is not taken from another`, async ({ page }) => {
    await page.goto(link);
    await result(page);
    await button(page, "Pin this run").click();
    await expect(figure(page, metric).locator(".change")).toHaveText("same as pinned");
    await page.getByText("More settings", { exact: true }).click();
    await field(page, "phi-measure").selectOption(measure);
    await result(page);
    await expect(figure(page, metric)).toContainText("the two are not compared");
    await expect(figure(page, metric).locator(".change, .u-series:has-text('pinned')")).toHaveCount(
      0,
    );
  });
}

test("the pinned line is in sight in its chart's legend", async ({ page }) => {
  await page.setViewportSize({ width: 1150, height: 900 });
  await page.goto("#reservoir?units=32");
  await result(page);
  await button(page, "Pin this run").click();
  const entry = figure(page, "phi_bits").locator(".u-series", { hasText: "pinned" });
  await expect(entry).toBeInViewport({ ratio: 1 });
});

test("two values of one measure come with their reason", async ({ page }) => {
  await page.goto("#reservoir?units=32&measure=phi,anatomy");
  const { metrics } = await result(page);
  expect(metrics.phi_bits).not.toBe(metrics.stochastic_interaction_bits);
  await expect(page.locator(".measures")).toContainText("So the two values differ");
  await page.getByText("More settings", { exact: true }).click();
  await field(page, "phi-measure").selectOption("geometric");
  await result(page);
  await expect(page.locator(".measures")).not.toContainText("differ");
});

test("the JSON and the CSV have the curves and the pinned run", async ({ page }) => {
  await page.goto("#reservoir?units=32");
  await result(page);
  await expect(button(page, "Stop")).toBeDisabled();
  const pinned = await result(page);
  await button(page, "Pin this run").click();
  await type(page, "rho", 0.5);
  await expect(button(page, "Stop")).toBeDisabled();
  const report = await result(page);
  expect(report.pinned).toEqual(pinned);
  expect(pinned.series.curve_quadratic_gain[0]).toBe(0);
  expect(pinned.series.curve_phi_bits[0]).toBe(pinned.metrics.phi_bits);
  expect(report.series.curve_rho.length).toBeGreaterThan(5);
  expect(report.series.curve_decode_depth).toHaveLength(report.series.curve_rho.length);

  const csv = String(await download(page, "CSV"));
  expect(csv).toContain(`\nseries,curve_phi_bits,2,${report.series.curve_phi_bits[1]}`);
  expect(csv).toContain(`\npinned metric,phi_bits,,${pinned.metrics.phi_bits}`);
});

test("a PNG has a caption with its input and settings", async ({ page }) => {
  await page.goto("#reservoir?units=32&seed=77");
  await choose(page, saved("whale.txt", novel(30_000)));
  const { corpus } = await result(page);
  const results = page.locator(".results");
  await results.evaluate((results) => {
    new MutationObserver(() => {
      const caption = results.querySelector(".caption");
      if (caption) window.pictured = [caption.textContent, results.getBoundingClientRect().height];
    }).observe(results, { childList: true });
  });
  const png = await download(page, "PNG");
  const [caption, height] = await page.evaluate("pictured");
  for (const words of ["whale.txt", corpus.hash.slice(0, 8), "Units: 32", "Seed: 77"]) {
    expect(caption).toContain(words);
  }
  const PNG_HEIGHT_AT = 20;
  expect(Math.abs(png.readUInt32BE(PNG_HEIGHT_AT) / 2 - height)).toBeLessThan(2);
  await expect(page.locator(".caption")).toHaveCount(0);
});

test("the CSV keeps the conditions' cuts apart, and has the notes", async ({ page }) => {
  await page.goto("#phi");
  await choose(page, recording(1));
  const { metrics, notes } = await result(page);
  const csv = String(await download(page, "CSV"));
  const [, cuts] = /^metric,condition_partitions,,"(.*)"$/m.exec(csv);
  expect(JSON.parse(cuts.replaceAll('""', '"'))).toEqual(metrics.condition_partitions);
  expect(notes.length).toBeGreaterThan(0);
  for (const { text } of notes) expect(csv).toContain(text.replaceAll('"', '""'));
});

test("every note of a report is on the page", async ({ page }) => {
  await page.goto(
    "#reservoir?units=32&rho=0.1&blocks=4&measure=ridge,depth,phi,retrieval&backend=gpu",
  );
  await choose(page, saved("again.txt", novel(500).repeat(80)));
  await expect(button(page, "Stop")).toBeDisabled();
  const { notes } = await result(page);
  expect(new Set(notes.map(({ topic }) => topic)).size).toBeGreaterThan(2);
  for (const { text } of notes) await expect(page.getByText(text)).toBeVisible();
});
