import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { button, expect, phiscope, result, test } from "./support.js";

const committed = JSON.parse(readFileSync("studies/phi-gains.json"));

async function drop(page, name, content) {
  await page.evaluate(
    ([name, content]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [name, content],
  );
}

test("it shows the committed verdicts, and leads into the live view", async ({ page }) => {
  await page.goto("#papers");
  await expect(page.locator(".plot")).toHaveCount(committed.figures.length);
  await expect(page.locator("summary .verdict")).toHaveText(
    committed.claims.flatMap((claim) => [`rule ${claim.by_rule}`, `interval ${claim.by_interval}`]),
  );
  await page.getByText("Attention alone lowers Φ").click();
  await page.getByRole("link", { name: "Try it" }).click();
  expect((await result(page)).settings["attention-gain"]).toBe(1);
});

test("a dropped sweep or run is shown, and any other file is named", async ({ page }) => {
  const folder = mkdtempSync(join(tmpdir(), "sweep"));
  const title = "<img src=x> my own";
  writeFileSync(join(folder, "s.toml"), `title="${title}"\ncommand="ngram"\ngrid={order=[1,2]}`);
  const study = phiscope("sweep", join(folder, "s.toml"), "--out", join(folder, "out"));

  await page.goto("#papers");
  await expect(page.getByRole("heading", { name: committed.title })).toBeVisible();
  await drop(page, "result.json", JSON.stringify(study));
  await expect(page.getByRole("heading", { name: title })).toBeVisible();
  await expect(page.locator(".plot .cell")).toHaveCount(2);
  await expect(page.locator(".plot .curve")).toHaveCount(1);

  for (const [content, words] of [
    ["a,b\n1,2", "not a sweep's result.json"],
    [JSON.stringify({ ...study, format: 3 }), "version 3"],
    [JSON.stringify({ ...study, figures: 3 }), "damaged"],
  ]) {
    await drop(page, "other.json", content);
    await expect(page.getByRole("alert")).toContainText(words);
  }
  await drop(page, "run.json", JSON.stringify(phiscope("ngram")));
  await expect(page.locator(".metrics")).toContainText("valid_bpc");
});

test("Try it opens a view at its top, and Back finds the claim open and in sight", async ({
  page,
}) => {
  await page.goto("#papers");
  const claim = page.locator(".claim", { hasText: "Try it" }).last();
  await claim.locator("summary").click();
  await claim.getByRole("link", { name: "Try it" }).click();
  // A click would scroll by itself.
  await expect(button(page, "Download JSON")).toBeEnabled();
  expect(await page.evaluate("scrollY")).toBe(0);
  await page.goBack();
  await expect(page.locator(".claim[open]")).toHaveCount(1);
  await expect(claim.getByRole("link", { name: "Try it" })).toBeInViewport();
});

test("a dropped result is in the address, and is asked for after a reload", async ({ page }) => {
  await page.goto("#papers");
  await page.locator(".claim").first().waitFor();
  await drop(page, "run.json", JSON.stringify(phiscope("ngram")));
  await expect(page.locator(".metrics")).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("heading", { name: committed.title })).toBeVisible();
  await page.goForward();
  await expect(page.locator(".metrics")).toBeVisible();
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("“run.json” is not here");
  await expect(page.locator(".study")).toHaveCount(0);
});

test("the key draws the paper as the plot does, and no verdict is broken", async ({ page }) => {
  // The Agent view's styles stay loaded.
  await page.goto("#agent");
  await page.locator(".stage .key").waitFor();
  await page.goto("#papers?study=riiu");
  const size = async (selector) => {
    const { width, height } = await page.locator(selector).first().boundingBox();
    return [width, height].map(Math.round);
  };
  expect(await size(".legend .paper")).toEqual(await size(".cell .paper"));
  for (const width of [1400, 760, 360]) {
    await page.setViewportSize({ width, height: 800 });
    const overflows = (all) => all.filter((one) => one.scrollWidth > one.clientWidth).length;
    expect(await page.locator("summary .verdict").evaluateAll(overflows)).toBe(0);
    const lines = (verdict) => {
      const range = document.createRange();
      range.selectNode(verdict.lastChild);
      return range.getClientRects().length;
    };
    expect(await page.locator("summary .undecided").first().evaluate(lines)).toBe(1);
  }
});

test("a plot gives its values, and a file that is valid SVG", async ({ page }) => {
  await page.goto("#papers");
  const plot = page.locator(".plot").first();
  const [{ label, estimate }] = committed.figures[0].rows;
  await expect(plot.locator(".cell title").first()).toContainText(`${label}: ${estimate.summary}`);
  await plot.getByText("Values").click();
  await expect(plot.locator("dd").first()).toBeVisible();

  const download = page.waitForEvent("download");
  await plot.getByRole("link", { name: "Download as SVG" }).click();
  const file = readFileSync(await (await download).path(), "utf8");
  const cells = (text) => {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml");
    return svg.querySelector("parsererror")?.textContent ?? svg.querySelectorAll(".cell").length;
  };
  expect(await page.evaluate(cells, file)).toBe(committed.figures[0].rows.length);
});

for (const name of ["phi-gains", "fragmentation", "transformer", "riiu"]) {
  test(`${name} names its paper, and gives its evidence in words`, async ({ page }) => {
    const { source, claims } = JSON.parse(readFileSync(`studies/${name}.json`));
    await page.goto(`#papers?study=${name}`);
    await expect(page.locator(".source cite")).toHaveText(source);
    const evidence = await page
      .locator("div.comparison > p:first-child > :first-child")
      .allTextContents();
    expect(evidence).toHaveLength(claims.flatMap(({ comparisons }) => comparisons).length);
    expect(evidence.filter((words) => words.includes("_"))).toEqual([]);
  });
}
