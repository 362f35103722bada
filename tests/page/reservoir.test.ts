import { expect, test, vi } from "vitest";
import { answer, calls, goTo, next, pass, reportOf } from "./workers";

async function open(link = "#reservoir?units=32") {
  goTo(link);
  return new (await import("../../www/reservoir/session")).ReservoirSession();
}

/** Answers the map's calls, and gives the changes that each asked for. */
async function fillMap(): Promise<string[][]> {
  const batches: string[][] = [];
  while (calls[0]?.method === "map") {
    const changes = calls[0].args[1] as string[];
    batches.push(changes);
    await answer(
      "map",
      changes.map(() => reportOf({ causal_percent: 7 }).figures),
    );
  }
  return batches;
}

async function settle(phi_bits: number): Promise<string[][]> {
  for (const _ of ["estimate", "settled"]) {
    await answer("run", reportOf({ phi_bits }));
    await answer("pictures", {});
    await answer("read", null);
  }
  return fillMap();
}

test("an estimate comes first, and only the settled run is the result", async () => {
  const session = await open();
  expect((await answer("run", reportOf({ phi_bits: 1 }))).args[2]).toBe("estimate");
  expect([session.caveat.value, session.result.value]).toEqual(["estimate", undefined]);
  expect((await answer("run", reportOf({ phi_bits: 2 }))).args[2]).toBe("settled");
  expect([session.caveat.value, session.result.value?.metrics]).toEqual([
    undefined,
    { phi_bits: 2 },
  ]);
});

test("a change makes the figures old at once, and cancels the curve's point", async () => {
  const session = await open();
  await settle(1);
  const point = await next("run");
  session.settings.set("rho", 0.5);
  expect([session.caveat.value, session.result.value]).toEqual(["old", undefined]);
  expect(point.isCancelled()).toBe(true);
});

test("an estimate has a moment to finish, and a drag asks only for its newest value", async () => {
  const session = await open();
  const first = await next("run");
  for (const rho of [0.5, 0.6, 0.7]) session.settings.set("rho", rho);
  await pass(100);
  expect([first.isCancelled(), calls]).toEqual([false, []]);
  await pass(100);
  expect(first.isCancelled()).toBe(true);
  await first.fail("cancelled");
  expect(calls.map(({ args }) => args[0])).toEqual([session.settings.link.value]);
  expect(session.work.failure.value).toBeUndefined();
});

test("a late estimate does not displace the result that the settings came back to", async () => {
  const session = await open();
  await settle(1);
  await next("run");
  session.settings.set("rho", 0.5);
  const late = await next("run");
  session.settings.set("rho", 0.95);
  await late.answer(reportOf({ phi_bits: 9 }));
  expect(session.result.value?.metrics.phi_bits).toBe(1);
});

test("after Stop it goes on with the curve, and a download says that this is unfinished", async () => {
  const session = await open();
  await settle(1);
  const point = await next("run");
  session.work.stop();
  expect([point.isCancelled(), session.work.state.value]).toEqual([true, "stopped"]);
  expect(session.exported()).toMatchObject({
    series: { curve_quadratic_gain: [0], curve_phi_bits: [1] },
    notes: [{ text: expect.stringContaining("Only 1 of") }],
  });
  session.work.resume();
  expect((await next("run")).args.slice(0, 3)).toEqual(point.args.slice(0, 3));
});

test("a failure takes the figures away, and a missing text runs nothing", async () => {
  const session = await open();
  await answer("run", reportOf({ phi_bits: 1 }));
  await (await next("run")).fail("no room");
  expect([session.work.failure.value, session.shown.value]).toEqual(["no room", undefined]);

  calls.length = 0;
  await pass(0, () => goTo("#reservoir?corpus=mine.txt&corpus-hash=abc"));
  expect([session.input.isMissing.value, session.work.failure.value]).toEqual([true, undefined]);
  expect(calls).toEqual([]);
});

test("a text is downloaded once, however the settings change meanwhile", async () => {
  const fetch = vi.spyOn(globalThis, "fetch").mockReturnValue(new Promise(() => {}));
  const session = await open("#reservoir?corpus=moby-dick");
  await pass(0, () => session.settings.set("rho", 0.5));
  expect(fetch.mock.calls).toEqual([["texts/moby-dick.txt"]]);
});

test("the map fills in from coarse to fine, and outlasts a move along its own axes", async () => {
  const session = await open();
  const changes = (await settle(1)).flat();
  expect([changes.length, new Set(changes).size]).toEqual([256, 256]);
  const coarse = changes.slice(0, 16).map((change) => new URLSearchParams(change).get("rho"));
  expect([...new Set(coarse)]).toEqual(["0", "0.8", "1.6", "2.4"]);

  calls.length = 0;
  await pass(0, () => session.settings.change({ rho: 2, "input-scale": 0.2 }));
  expect(await settle(2)).toEqual([]);
  expect(session.exported()?.series.map_causal_percent).toHaveLength(256);

  await pass(0, () => session.settings.set("leak", 0.5));
  expect(session.shownGrid.value?.key).not.toBe(session.grid.value?.key);
  expect(session.grid.value?.cells.some(Boolean)).toBe(false);
});

test("a missing wiring runs nothing, and Reset keeps one that is here", async () => {
  const session = await open("#reservoir?weights=w.csv&weights-hash=abc&rho=0.5");
  await pass();
  expect([session.missing, calls]).toEqual([[session.wiring], []]);
  void session.wiring.open("w.csv", new Blob(["1"]));
  await answer("inspect", { hash: "abcd", copy: new Blob(["1"]) });
  const matrix = new Blob(["read"]);
  await answer("matrix", matrix);
  expect((await next("run")).args[1]).toMatchObject({ matrix });
  session.reset();
  expect(session.settings.values.value).toMatchObject({ weights: "w.csv", rho: 0.95 });
});
