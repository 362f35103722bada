// A file's columns are shown with their roles, which the user can change.
import { drivenRows, saved } from "./files.js";
import { expect, phiscope, result, test } from "./support.js";

const role = (page, column) => page.getByLabel(`Role of column ${column},`);

test("the columns of a refused table are shown, and changing roles mends it", async ({ page }) => {
  const rows = drivenRows(600).map(([a, b, c, d], at) => {
    return [at / 100, at < 300 ? 1 : 2, a, b, c, at === 9 ? "lost" : d];
  });
  const path = saved("eeg.csv", [["time", "class", "Fz", "Cz", "Pz", "<b>Oz"], ...rows].join("\n"));
  await page.goto("#phi");
  await page.locator("[type=file]").setInputFiles(path);
  await expect(page.getByRole("alert")).toContainText('"lost"');
  await expect(role(page, 1)).toHaveValue("time");
  await expect(role(page, 2)).toHaveValue("left-out");
  await expect(page.locator(".columns svg")).toHaveCount(6);

  await role(page, 6).selectOption("left-out");
  await expect(page.locator(".columns li").last()).toContainText("the settings say so");
  await role(page, 2).selectOption("condition");
  await expect(page.locator(".conditions tbody th")).toHaveText(["1", "2"]);
  const native = phiscope("phi", path, "--exclude=6", "--condition-column=class");
  expect((await result(page)).metrics.phi_bits).toBeCloseTo(native.metrics.phi_bits, 8);
});

for (const name of ["libreoffice.xlsx", "mne.edf", "scipy-eeglab.mat", "pandas.csv.gz"]) {
  test(`${name} gives the command line's result`, async ({ page }) => {
    const path = `tests/tables/${name}`;
    await page.goto("#phi");
    await page.locator("[type=file]").setInputFiles(path);
    await expect(page.locator(".columns [data-role=variable] b")).toHaveText(["Fz", "Cz", "Pz"]);
    const [ours, native] = [(await result(page)).metrics, phiscope("phi", path).metrics];
    expect(ours.phi_bits).toBeCloseTo(native.phi_bits, 8);
  });
}
