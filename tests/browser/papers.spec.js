import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, phiscope, result, test } from "./support.js";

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
  await expect(page.locator(".track .seed")).toHaveCount(2);

  for (const [content, words] of [
    ["a,b\n1,2", "not a sweep's result.json"],
    [JSON.stringify({ ...study, format: 2 }), "version 2"],
    [JSON.stringify({ ...study, figures: 3 }), "damaged"],
  ]) {
    await drop(page, "other.json", content);
    await expect(page.getByRole("alert")).toContainText(words);
  }
  await drop(page, "run.json", JSON.stringify(phiscope("ngram")));
  await expect(page.locator(".metrics")).toContainText("valid_bpc");
});
