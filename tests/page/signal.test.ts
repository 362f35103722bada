import { expect, test } from "vitest";
import { zeroLine } from "../../www/lab/contour";
import { answer, calls, goTo, next, pass, reportOf } from "./workers";

async function open(link: string) {
  goTo(link);
  return new (await import("../../www/signal/session")).SignalSession();
}

test("a built-in signal needs no file, and its drawing comes with the estimate", async () => {
  const session = await open("#forecast?signal=narma10");
  expect((await answer("run", reportOf({ test_nrmse: 1 }))).args[1]).toEqual({});
  await answer("pictures", { drawing: { names: ["y"] } });
  expect([session.caveat.value, session.pictures.value?.drawing?.names]).toEqual([
    "estimate",
    ["y"],
  ]);
  await (await next("run")).fail("too short");
  expect([session.shown.value, session.pictures.value]).toEqual([undefined, undefined]);
});

test("a file named lorenz is asked for, and each table keeps its own target", async () => {
  const session = await open("#forecast?signal=lorenz&signal-hash=abc&target=b");
  await pass();
  expect([session.missing, calls]).toEqual([[session.input], []]);
  const copy = new Blob(["a,b"]);
  void session.input.open("mine.csv", copy);
  await answer("inspect", { hash: "abcd", copy });
  expect((await next("run")).args[1]).toEqual({ driver: copy });
  session.input.turnTo("narma10");
  expect(session.settings.values.value.target).toBe("");
  session.input.turnTo("mine.csv", "abcd");
  expect(session.settings.values.value.target).toBe("b");
});

test("the edge of chaos is drawn where the exponent passes 0", () => {
  const ends = zeroLine([0, 2, 4], [0, 1, 2], (x, y) =>
    y === 2 && x === 0 ? undefined : x + y - 2.5,
  );
  expect(ends).toHaveLength(2);
  for (const [ax, ay, bx, by] of ends) expect([ax + ay, bx + by]).toEqual([2.5, 2.5]);
});
