// The Reservoir view's story: causal integration beside the paper's Φ, the map, and other wirings.
import { randomStream, saved } from "./files.js";
import {
  button,
  copiedLink,
  expect,
  field,
  figure,
  openAfresh,
  phiscope,
  result,
  slider,
  test,
} from "./support.js";

const SMALL = "train-chars=8000&valid-chars=8000&test-chars=0";

test("gain binds the halves while the proxy falls, blocks part them, and ρ brings chaos", async ({
  page,
}) => {
  await page.goto(`#reservoir?${SMALL}`);
  const plain = (await result(page)).metrics;
  await expect(figure(page, "causal_percent").locator("h2")).toHaveText("Integration");
  await expect(figure(page, "phi_bits")).toContainText(/paper's proxy.*% ?, is only shared noise/);
  await expect(page.locator(".cut")).toContainText(/1,\d{3} of its 2,560 wires cross/);

  await slider(page, "quadratic-gain").press("End");
  const mixed = (await result(page)).metrics;
  expect(mixed.causal_percent).toBeGreaterThan(2 * plain.causal_percent);
  expect(mixed.phi_bits).toBeLessThan(plain.phi_bits / 2);

  await slider(page, "quadratic-gain").press("Home");
  await slider(page, "blocks").press("ArrowRight");
  const cut = (await result(page)).metrics;
  expect(cut.causal_percent).toBe(0);
  expect(cut.phi_bits / plain.phi_bits).toBeCloseTo(1, 1);
  await expect(page.locator(".cut")).toContainText(/between blocks.*None of its 2,560 wires/);

  await slider(page, "rho").press("End");
  expect([cut, (await result(page)).metrics].map((run) => run.lyapunov_exponent > 0)).toEqual([
    false,
    true,
  ]);
});

test("the map fills in, shows the edge of chaos, and sets the sliders", async ({ page }) => {
  await page.goto(`#reservoir?units=64&${SMALL}`);
  const [map, plane] = [page.locator(".map"), page.locator(".plane button")];
  await expect(map).toHaveAttribute("data-cells", "256");
  // The edge moves to a higher ρ as the input grows, which is up the picture.
  const points = [...(await map.locator(".edge").getAttribute("d")).matchAll(/M(\S+) ([^L]+)/g)]
    .map((found) => found.slice(1).map(Number))
    .sort((a, b) => a[1] - b[1]);
  expect(points[0][0]).toBeGreaterThan(points.at(-1)[0] + 4);

  const { width, height } = await plane.boundingBox();
  await plane.click({ position: { x: (4.5 * width) / 16, y: (7.5 * height) / 16 } });
  await expect(field(page, "rho")).toHaveValue("0.8");
  await expect(field(page, "input-scale")).toHaveValue("0.84");
  const { metrics, series } = await result(page);
  const place = series.map_rho.findIndex(
    (rho, at) => rho === 0.8 && series.map_input_scale[at] === 0.84,
  );
  expect(series.map_causal_percent[place] / metrics.causal_percent).toBeCloseTo(1, 0.6);
  await plane.press("ArrowRight");
  await expect(field(page, "rho")).toHaveValue("1");

  // Most counts of blocks do not divide 64 units, and leave their cells blank.
  await page.getByLabel("The map's figure").selectOption("Prediction");
  await page.getByLabel("Up the map").selectOption("blocks");
  await expect(map).toHaveAttribute("data-cells", "144");
  await expect(map.locator("rect")).toHaveCount(7 * 16);
});

function twoCommunities() {
  const random = randomStream(5);
  const edges = Array.from({ length: 400 }, (_, wire) => {
    const [target, isFar] = [wire % 40, wire < 4];
    return [2 * Math.floor(20 * random()) + ((target + isFar) % 2), target, 2 * random() - 1];
  });
  return saved("brain.csv", ["source,target,weight", ...edges].join("\n"));
}

async function openWiring(page, path) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Open a wiring…").click();
  await (await chooser).setFiles(path);
}

test("a wiring of one's own is cut where it is weakest, and its link asks for it", async ({
  page,
}) => {
  const path = twoCommunities();
  await page.goto(`#reservoir?units=16&${SMALL}`);
  await openWiring(page, saved("wide.csv", "1,2,3,4,5\n6,7,8,9,0.5\n"));
  await expect(page.getByRole("alert")).toContainText("not square");
  await openWiring(page, path);
  await expect(field(page, "units")).toHaveValue("overruled");
  const { metrics, settings } = await result(page);
  expect(settings).toMatchObject({ units: 40, weights: "brain.csv" });
  expect(metrics.causal_partition[0].slice(0, 3)).toEqual(["1", "3", "5"]);
  await expect(page.locator(".cut")).toContainText(/wiring is weakest.*4 of its/);

  const link = await copiedLink(page);
  const native = phiscope("run", `${link}&${new URLSearchParams({ weights: path })}`).metrics;
  expect(native.causal_percent).toBeCloseTo(metrics.causal_percent, 3);
  expect(native.lyapunov_exponent).toBeCloseTo(metrics.lyapunov_exponent, 3);

  await openAfresh(page, link);
  await expect(page.getByRole("alert")).toContainText(/wiring .brain\.csv.*not here/);
  await page.locator("[type=file]").setInputFiles(path);
  expect((await result(page)).metrics).toEqual(metrics);
  await button(page, "Clear that").first().click();
  await expect(field(page, "units")).toHaveValue("16");
});
