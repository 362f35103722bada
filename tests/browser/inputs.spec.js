// The user's own texts and tables: which one is measured, and what is kept for it.
import { novel, recording, saved } from "./files.js";
import {
  button,
  choose,
  copiedLink,
  expect,
  field,
  figure,
  holdBack,
  openAfresh,
  paste,
  phiscope,
  result,
  test,
  type,
} from "./support.js";

const SMALL = "#reservoir?units=32";

/** A result with two chosen settings that belong to its file. */
async function measured(page, path) {
  await page.goto("#phi");
  await choose(page, path);
  await type(page, "columns", "Fz,Pz");
  await page.getByText("More settings").click();
  await type(page, "window", 200);
  return result(page);
}

test("a link refuses another table of the same name, until it is told to use it", async ({
  page,
}) => {
  const first = await measured(page, recording(1));
  const link = await copiedLink(page);
  await openAfresh(page, link);
  await choose(page, recording(2));
  await expect(page.getByRole("alert")).toContainText("is not the one that the link was made with");
  await expect(page.locator("[data-metric]")).toHaveCount(0);
  expect(page.url()).toBe(link);

  await button(page, "Use it anyway").click();
  const { settings } = await result(page);
  expect(settings).toMatchObject({ columns: "Fz,Pz", window: 200 });
  expect(settings["data-hash"]).not.toBe(first.settings["data-hash"]);
  expect(page.url()).toContain(settings["data-hash"].slice(0, 16));
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a link warns of a wrong text each time, and Reset ends the warning", async ({ page }) => {
  await page.goto(SMALL);
  await paste(page, novel(30_000));
  await openAfresh(page, await copiedLink(page));
  for (const from of [50_000, 50_000, 90_000]) {
    await paste(page, novel(30_000, from));
    await expect(page.getByRole("alert")).toContainText("is not the one that the link was made");
    await expect(page.locator("[data-metric]")).toHaveCount(0);
  }
  await button(page, "Reset").click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect((await result(page)).corpus.name).toBe("sample");
});

test("a mended file keeps its columns and window, and another file has its own", async ({
  page,
}) => {
  const first = await measured(page, recording(1));
  await choose(page, recording(2));
  const mended = await result(page);
  expect(mended.settings).toMatchObject({ columns: "Fz,Pz", window: 200 });
  expect(mended.metrics.phi_bits).not.toBe(first.metrics.phi_bits);

  await choose(page, recording(3, { name: "other.csv" }));
  expect((await result(page)).settings).toMatchObject({ columns: "", window: 0 });
  await page.getByLabel("Data", { exact: true }).selectOption({ label: "(1) eeg.csv" });
  expect((await result(page)).metrics).toEqual(first.metrics);
});

test("Reset keeps the file", async ({ page }) => {
  const { settings } = await measured(page, recording(1));
  await button(page, "Reset").click();
  expect((await result(page)).settings).toEqual({ ...settings, columns: "", window: 0 });
});

test("Reset and the guides' links keep the user's text", async ({ page }) => {
  await page.goto(SMALL);
  await choose(page, saved("whale.txt", novel(30_000)));
  const { corpus } = await result(page);
  await page.getByText("What to try").click();
  await page.getByRole("link", { name: "two blocks" }).click();
  await expect(field(page, "blocks")).toHaveValue("2");
  expect((await result(page)).corpus).toEqual(corpus);
  await button(page, "Reset").click();
  expect(await result(page)).toMatchObject({ corpus, settings: { blocks: 1 } });

  await page.goto("#scoreboard?units=128&steps=20&epochs=1");
  await page.getByLabel("Text", { exact: true }).selectOption({ label: "whale.txt" });
  await page.getByText("What to try").click();
  await page.getByRole("link", { name: "four times the steps" }).click();
  await expect(page).toHaveURL(/steps=6000.*corpus=whale.txt&corpus-hash=\w{16}/);
});

test("texts of one name can be told apart, in the menu and in a pin", async ({ page }) => {
  await page.goto(SMALL);
  await paste(page, novel(30_000));
  const first = await result(page);
  await button(page, "Pin this run").click();
  await paste(page, novel(30_000, 50_000));
  await expect(page.locator(".pinned")).toContainText(first.corpus.hash.slice(0, 8));
  const menu = page.getByLabel("Text", { exact: true });
  await expect(menu.locator(":checked")).toHaveText("(2) pasted text");
  await menu.selectOption({ label: "(1) pasted text" });
  expect((await result(page)).metrics).toEqual(first.metrics);
});

test("a text that is opened again under a new name is reported by that name", async ({ page }) => {
  await page.goto(SMALL);
  for (const name of ["draft.txt", "final.txt"]) {
    await choose(page, saved(name, novel(30_000)));
    expect((await result(page)).corpus.name).toBe(name);
  }
});

test("long column names can be told apart", async ({ page }) => {
  const columns = [1, 2, 3, 4].map((n) => `left_hemisphere_frontal_electrode_${n}`);
  await page.goto("#phi");
  await choose(page, recording(1, { columns }));
  await result(page);
  await expect(field(page, "trial-column").locator("option")).toContainText(columns);
  const names = page.locator(".traces span");
  expect((await names.allTextContents()).sort()).toEqual(columns);
  const clipped = (all) => all.filter((name) => name.scrollWidth > name.clientWidth).length;
  expect(await names.evaluateAll(clipped)).toBe(0);
});

test("while a text downloads, the page says so and marks the figures as old", async ({ page }) => {
  await page.goto(SMALL);
  await result(page);
  const release = await holdBack(page, "**/moby-dick.txt");
  await page.getByLabel("Text", { exact: true }).selectOption("moby-dick");
  await expect(page.locator(".downloads")).toHaveText("Downloading the text Moby-Dick…");
  await expect(figure(page, "phi_bits").locator(".tag")).toHaveText("old");
  await expect(page.locator(".results")).toHaveCSS("opacity", "0.5");
  await expect(button(page, "Download JSON")).toBeDisabled();

  release();
  expect((await result(page)).corpus.name).toBe("moby-dick");
  await expect(page.locator(".results")).toHaveCSS("opacity", "1");
  await expect(page.locator(".downloads")).toBeEmpty();
});

test("the first command is for what is on screen, and gives its figures", async ({ page }) => {
  await page.goto(SMALL);
  const path = saved("whale.txt", novel(30_000));
  await choose(page, path);
  const { corpus, metrics } = await result(page);
  await button(page, "Command line").click();
  const first = page.locator(".command > div").first();
  await expect(first).toContainText("a file named “whale.txt”");
  const [, link] = /^phiscope run "(.*)"$/.exec(await first.locator("code").textContent());
  const native = phiscope("run", link, "--corpus", path);
  expect(native.corpus.hash).toBe(corpus.hash);
  expect(Math.abs(native.metrics.phi_bits - metrics.phi_bits)).toBeLessThan(0.05);

  await page.getByLabel("Text", { exact: true }).selectOption("moby-dick");
  await expect(first.locator("code")).toHaveText(/" --corpus moby-dick.txt$/);
});

test("the paste box says how much text Φ needs, and that much will do", async ({ page }) => {
  await page.goto(SMALL);
  await button(page, "Paste text…").click();
  const [needed] = /[\d,]+/.exec(await page.locator(".paste .help").textContent());
  const length = Number(needed.replaceAll(",", ""));
  const letters = novel(2 * length).replace(/[^a-z]/g, "");
  await paste(page, letters.slice(0, length));
  expect((await result(page)).metrics.phi_bits).toBeGreaterThan(0);
  await paste(page, letters.slice(0, 0.9 * length));
  expect((await result(page)).metrics.phi_bits).toBeNull();
});

test("a built-in text does not stand in for a file of its name", async ({ page }) => {
  for (const view of [SMALL, "#scoreboard?units=128&steps=2&epochs=1"]) {
    await page.goto(`${view}&corpus=sample&corpus-hash=0123456789abcdef`);
    await expect(page.getByRole("alert")).toContainText("is not the text");
    await expect(page.locator("[data-value]")).toHaveCount(0);
  }
});
