import { drivenRows, saved } from "./files.js";
import { copiedLink, expect, field, figure, phiscope, result, slider, test } from "./support.js";

/** As a European spreadsheet saves it. */
function table(change = (lines) => lines) {
  const rows = drivenRows(2000).map((numbers, row) =>
    [row / 250, row < 1000 ? "rest" : "task", ...numbers].join(";").replaceAll(".", ","),
  );
  const lines = ["Pilot;;;;;", "", "Time;state;<b>Fz;Cz;Pz;Oz", ...rows];
  return saved("my data.csv", change(lines).join("\r\n"));
}

test("on two nodes, shared noise moves some measures and not the default", async ({ page }) => {
  await page.goto("#phi");
  const first = await result(page);
  expect(first.metrics.phi_bits).toBeCloseTo(phiscope("phi", "pair").metrics.phi_bits, 8);
  await slider(page, "coupling").fill("0");
  await slider(page, "shared-noise").fill("16");
  const { metrics } = await result(page);
  expect(metrics.phi_bits).toBeLessThan(0.005);
  expect(metrics.stochastic_interaction_bits).toBeGreaterThan(0.7);
  await expect(page.locator(".chart")).toHaveCount(5);
  await expect(page.locator(".verdict strong")).toHaveText("none");
  await expect(figure(page, "phi_corrected_bits").locator("strong")).toHaveText(
    metrics.phi_corrected_bits.toFixed(3),
  );
});

test("mixed sensors are told from a one-way coupling, whose direction is drawn", async ({
  page,
}) => {
  await page.goto("#phi?coupling=0&shared-noise=0&memory-gap=0.4");
  await slider(page, "mixing").fill("10");
  const { metrics } = await result(page);
  expect(metrics.phi_corrected_bits).toBeGreaterThan(0.1);
  await expect(page.locator(".verdict strong")).toHaveText("coupled or mixed");
  await expect(page.locator(".verdict")).toContainText(metrics.verdict_sentence);

  await page.goto("#phi?coupling=0.5&shared-noise=0");
  await slider(page, "one-way").fill("20");
  await result(page);
  await expect(page.locator(".verdict strong")).toHaveText("coupled");
  const [matrix, pointed] = [page.locator(".influence canvas"), page.locator(".influence output")];
  await matrix.hover({ position: { x: 20, y: 200 } });
  await expect(pointed).toHaveText(/^A → B: 0\.[12]/);
  await matrix.hover({ position: { x: 200, y: 20 } });
  await expect(pointed).toHaveText(/^B → A: 0\.00/);
});

test("the simulated EEG is cleaned, and gives the command line's result", async ({ page }) => {
  await page.goto("#phi");
  await page.getByLabel("Data", { exact: true }).selectOption("simulated-eeg");
  const [ours, native] = [(await result(page)).metrics, phiscope("phi", "simulated-eeg").metrics];
  expect(ours.phi_corrected_bits).toBeCloseTo(native.phi_corrected_bits, 6);
  await expect(page.locator(".members")).toHaveText(native.complex.join(", "));
  await expect(page.locator(".conditions tbody th")).toHaveText(["rest", "task"]);
  await expect(page.locator(".notes")).toContainText("a steady wave at 50 cycles");
  await expect(page.locator(".spectrum .u-legend")).toContainText("a wave that was removed");

  await field(page, "clean").selectOption("off");
  expect((await result(page)).metrics.removed_frequencies).toEqual([]);
  await expect(page.locator(".spectrum .u-legend")).not.toContainText("removed");
});

test("a link of format 1 keeps its model, and too few rows get no verdict", async ({ page }) => {
  await page.goto("#phi?v=1&samples=50");
  expect((await result(page)).settings).toMatchObject({ order: "1", clean: "off" });
  await expect(page.locator(".verdict")).toContainText("Why: too few samples");
});

test("a table gives the command line's result, and its link asks for it again", async ({
  page,
}) => {
  const path = table();
  await page.goto("#phi");
  await page.locator("[type=file]").setInputFiles(path);
  await expect(page.getByText('Left out column 2 ("state")')).toBeVisible();
  await page.getByLabel("Condition column").selectOption({ label: "state" });
  const ours = await result(page);
  const native = phiscope("phi", path, "--condition-column=state");
  expect(ours.metrics.partition).toEqual([
    ["<b>Fz", "Pz"],
    ["Cz", "Oz"],
  ]);
  expect(ours.metrics.phi_high_bits).toBeCloseTo(native.metrics.phi_high_bits, 8);
  await expect(page.locator(".parts p").first()).toHaveText("<b>Fz, Pz");
  await expect(page.locator(".conditions tbody th")).toHaveText(["rest", "task"]);

  const link = await copiedLink(page);
  await page.goto("about:blank");
  await page.goto(link);
  await expect(page.getByRole("alert")).toContainText(
    "“my data.csv” cannot be measured: it is not here",
  );
  await page.locator("[type=file]").setInputFiles(path);
  expect((await result(page)).metrics).toEqual(ours.metrics);
});

test("a gap is named, and is taken as a break on request", async ({ page }) => {
  await page.goto("#phi");
  const path = table((lines) =>
    lines.map((line) => line.replace(/;(rest|task|state)/, "")).with(503, "2;1;;1;1"),
  );
  await page.locator("[type=file]").setInputFiles(path);
  await expect(page.getByRole("alert")).toContainText('row 504, column 3 ("Cz") has no value');
  await page.getByLabel("Gaps").selectOption("break");
  expect((await result(page)).metrics.transitions).toBe(1997);
});

test("the reservoir's other measures, cuts and retrieval match the command line", async ({
  page,
}) => {
  const link =
    "#reservoir?units=32&phi-measure=geometric&cut=searched&measure=anatomy,retrieval&train-chars=20000";
  await page.goto(link);
  const [ours, native] = [(await result(page)).metrics, phiscope("run", link).metrics];
  expect(ours.partition).toEqual(native.partition);
  expect(Math.abs(ours.phi_bits - native.phi_bits)).toBeLessThan(0.05);
  expect(Math.abs(ours.retrieval_valid_bpc - native.retrieval_valid_bpc)).toBeLessThan(0.002);
  await expect(page.getByRole("heading", { name: "Prediction, with retrieval" })).toBeVisible();
});
