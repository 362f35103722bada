import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { recording, saved } from "./files.js";
import {
  button,
  copiedLink,
  download,
  expect,
  field,
  openAfresh,
  phiscope,
  result,
  test,
} from "./support.js";

test("several files are a group, with the command line's figures, and a link asks for them", async ({
  page,
}) => {
  const good = [1, 2, 3, 4, 5, 6].map((seed) => recording(seed, { name: `sub-${seed}.csv` }));
  const files = [saved("<b>bad.csv", "a,b\n1,2\n3,oops\n"), ...good];
  await page.goto("#phi");
  await page.locator("[type=file]").setInputFiles(files.toReversed());
  await expect(page.locator(".files summary")).toHaveText("Files: 7");
  const { metrics, series } = await result(page);
  const table = `${dirname(files[0])}/group.csv`;
  const native = phiscope("phi", ...files, "--csv", table);
  expect(metrics.failed_files).toEqual(["<b>bad.csv"]);
  for (const name of [
    "difference_bits",
    "difference_low_bits",
    "difference_p_value",
    "mixing_p_value",
  ]) {
    expect(metrics[name]).toBeCloseTo(native.metrics[name], 6);
  }
  expect(series.row_verdict).toEqual(native.series.row_verdict);
  await expect(page.locator(".verdict")).toContainText(native.metrics.verdict_sentence);
  await expect(page.locator(".conditions tbody th").first()).toHaveText("<b>bad.csv");
  const [ours, theirs] = [await download(page, "CSV"), readFileSync(table)].map((csv) =>
    String(csv).split("\n"),
  );
  expect([ours[0], ours.length]).toEqual([theirs[0], theirs.length]);

  await openAfresh(page, await copiedLink(page));
  await expect(page.getByRole("alert")).toContainText("not here");
  await page.locator("[type=file]").setInputFiles(files);
  expect((await result(page)).metrics).toEqual(metrics);

  await page.locator(".files summary").click();
  await button(page, "Remove sub-6.csv").click();
  expect((await result(page)).metrics.paired_subjects).toBe(5);
  await expect(page.locator(".verdict")).toContainText("too few subjects");
});

test("the atoms are drawn, and are the command line's", async ({ page }) => {
  const file = recording(1);
  await page.goto("#phi");
  await page.locator("[type=file]").setInputFiles(file);
  await expect(page.locator(".controls")).toContainText("Its 6 columns");
  await field(page, "atoms").selectOption("on");
  const [{ series }, native] = [await result(page), phiscope("atoms", file).series];
  for (const [pair, bits] of native.pair_xty_bits.entries()) {
    expect(series.pair_xty_bits[pair]).toBeCloseTo(bits, 8);
  }
  await expect(page.locator("[data-atoms] canvas")).toHaveCount(3);
  const matrix = page.locator("[data-atoms=phi_r] canvas");
  const { width } = await matrix.boundingBox();
  await matrix.hover({ position: { x: 5, y: 0.6 * width } });
  await expect(page.locator("[data-atoms=phi_r] output")).toHaveText(
    `Fz and Pz: ${native.phi_r_matrix_bits[0][2].toFixed(3)}`,
  );
});
