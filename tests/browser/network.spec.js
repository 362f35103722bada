import { saved } from "./files.js";
import {
  button,
  choose,
  copiedLink,
  expect,
  field,
  figure,
  PHONE,
  phiscope,
  result,
  test,
  type,
} from "./support.js";

function unit(page, name) {
  return page.getByRole("checkbox", { name: `Unit ${name}` });
}

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

async function expectSameNatively(page) {
  const { metrics } = await result(page);
  const native = phiscope("run", await copiedLink(page)).metrics;
  for (const name of ["system_phi", "structure_phi", "relations"])
    expect(metrics[name]).toBeCloseTo(native[name], 9);
  await expect(figure(page, "system_phi")).toHaveAttribute(
    "data-value",
    String(metrics.system_phi),
  );
  return metrics;
}

test("a feed-forward network scores 0 until a wire is dragged back", async ({ page }) => {
  await page.goto("#iit");
  expect((await expectSameNatively(page)).system_phi).toBeCloseTo(0.1339, 4);
  await page.getByText("What to try").click();
  await page.getByRole("link", { name: "A feed-forward network" }).click();
  await expect(figure(page, "system_phi")).toHaveAttribute("data-value", "0");
  await unit(page, "D").dragTo(unit(page, "A"));
  await expect(field(page, "wires")).toHaveValue(/^A=0\.7D;/);
  expect((await expectSameNatively(page)).system_phi).toBeGreaterThan(0.1);
  await expect(page.locator(".wire[data-cut]")).not.toHaveCount(0);
  await expect(page.locator(".complex")).toHaveCount(1);

  await unit(page, "B").click();
  await expect(field(page, "state")).toHaveValue("1011");
  await button(page, "Step on").click();
  await expect(field(page, "state")).toHaveValue("1111");
});

test("a distinction shows its mechanism, its cause and its effect", async ({ page }) => {
  await page.goto("#iit");
  await page.getByLabel("Preset").selectOption("figure-6d");
  await expect(page.locator(".distinction")).toHaveCount(27);
  await page.getByLabel("Preset").selectOption("copies");
  await page.getByRole("button", { name: "Distinction B" }).hover();
  await expect(page.locator(".structure .detail")).toContainText(
    "cause A off, and the effect C off",
  );
  for (const [name, mark] of Object.entries({ A: ".cause", B: ".mechanism", C: ".effect" })) {
    await expect(unit(page, name).locator(mark)).toHaveCount(1);
  }
});

test("gates are edited by keyboard, and a state with no causes can be left again", async ({
  page,
}) => {
  await page.goto("#iit?gates=A%3DB^C;B%3DA^C;C%3DA^B&state=000");
  await unit(page, "A").press("Space");
  await expect(page.getByRole("alert")).toContainText("100 cannot be reached");
  await expect(figure(page, "system_phi")).toHaveCount(0);
  await unit(page, "B").press("Enter");
  await button(page, "Add a unit").press("Enter");
  await page.getByLabel("Wire from").selectOption("D");
  await button(page, "Add it").press("Enter");
  await page.getByLabel("Gate of B").selectOption("or");
  await expect(field(page, "gates")).toHaveValue("A=B^C;B=A|C|D;C=A^B;D=0");
  await button(page, "Remove one").press("Enter");
  await button(page, "Use weights").press("Enter");
  await expect(field(page, "wires")).toHaveValue(/^A=0\.7B\+0\.7C;B=0\.7A\+0\.7C;C=[^;]*$/);
  await expectSameNatively(page);
  await type(page, "wires", "A=<b>");
  await expect(page.getByRole("alert")).toContainText('"<b>"');
});

test("files of weights and of transitions open, and a bad one is named", async ({ page }) => {
  await page.goto("#iit?wires=A%3DA&state=1");
  await choose(page, saved("ring.csv", "0,1,0\n0,0,1\n1,0,0"));
  await expect(page.locator(".wire title")).toHaveText(["C to A: 1", "A to B: 1", "B to C: 1"]);
  await page.getByText("More settings").click();
  for (const [name, text] of [
    ["odd.csv", "0,1\n1,0\n1,1"],
    ["swap.csv", "0,0\n0,1\n1,0\n1,1"],
  ]) {
    await button(page, "Open a table…").click();
    await choose(page, saved(name, text));
    if (name === "odd.csv") await expect(page.getByRole("alert")).toContainText("no power of two");
  }
  expect((await result(page)).metrics.system_phi).toBe(2);
});

test.describe("on a phone", () => {
  test.use({ viewport: PHONE, hasTouch: true, isMobile: true });

  test("a tap flips a unit, and a finger draws a wire", async ({ page }) => {
    await page.goto("#iit");
    await unit(page, "A").tap();
    await expect(field(page, "state")).toHaveValue("111");
    await page.locator(".drawing").evaluate((drawing) => drawing.scrollIntoView({ block: "end" }));
    const [from, to] = [await centreOf(unit(page, "C")), await centreOf(unit(page, "A"))];
    const screen = await page.context().newCDPSession(page);
    for (const [type, touchPoints] of [
      ["touchStart", [from]],
      ["touchMove", [to]],
      ["touchEnd", []],
    ]) {
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await expect(field(page, "wires")).toHaveValue(/^A=[^;]*\+0\.7C;/);
  });
});
