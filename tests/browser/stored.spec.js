// What users stored in format 1 must always open. Never change these files to make a test pass.
import { readFileSync } from "node:fs";
import { expect, result, test } from "./support.js";

const FOLDER = "tests/fixtures/format-1";

test("a link of format 1 gives the figures that it gave", async ({ page }) => {
  const stored = JSON.parse(readFileSync(`${FOLDER}/reservoir.json`));
  await page.goto(readFileSync(`${FOLDER}/link.txt`, "utf8").trim());
  const { settings, metrics } = await result(page);
  expect(settings).toMatchObject(stored.settings);
  expect(Math.abs(metrics.phi_bits - stored.metrics.phi_bits)).toBeLessThan(0.05);
});

test("a result and a sweep's result of format 1 are shown", async ({ page }) => {
  await page.goto("#papers");
  await page.locator(".claim").first().waitFor();
  await page.locator("[type=file]").setInputFiles(`${FOLDER}/reservoir.json`);
  await expect(page.locator(".metrics")).toContainText("phi_bits");
  await page.locator("[type=file]").setInputFiles(`${FOLDER}/sweep.json`);
  await expect(page.locator("summary .verdict").first()).toHaveText("rule holds");
});

test("a result with any one field spoilt is shown or refused, and the page lives on", async ({
  page,
}) => {
  await page.goto("#papers");
  await page.locator(".claim").first().waitFor();
  const spoilt = function* (value, depth) {
    yield* [null, "<b>", -1, [null]];
    if (depth === 0 || !value || typeof value !== "object") return;
    for (const key of Object.keys(value).slice(0, Array.isArray(value) ? 1 : 12)) {
      for (const part of spoilt(value[key], depth - 1)) {
        yield Object.assign(structuredClone(value), { [key]: part });
      }
    }
  };
  for (const [name, depth] of [
    ["reservoir.json", 1],
    ["sweep.json", 3],
  ]) {
    const files = [...spoilt(JSON.parse(readFileSync(`${FOLDER}/${name}`)), depth)].map((file) =>
      JSON.stringify(file),
    );
    const blank = await page.evaluate(async (files) => {
      const blank = [];
      for (const file of files) {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([file], "spoilt.json"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
        await new Promise((resume) => setTimeout(resume, 20));
        if (!document.querySelector(".study, [role=alert]")) blank.push(file);
      }
      return blank;
    }, files);
    expect(blank).toEqual([]);
  }
  await page.getByRole("link", { name: "The RIIU" }).click();
  await expect(page.getByText("phiscope reproduce riiu")).toBeVisible();
});
