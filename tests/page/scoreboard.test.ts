import { expect, test } from "vitest";
import type { Standing } from "../../www/scoreboard/standing";
import { answer, calls, goTo, next, pass, reportOf } from "./workers";

const TRAINED = { scores: { valid: { value: { kind: "number", number: 3 } } }, curve: [] };

async function open() {
  goTo("#scoreboard?units=512");
  return new (await import("../../www/scoreboard/session")).ScoreboardSession();
}

/** Answers until nothing more is asked, and gives the entries that were trained. */
async function trainAll(): Promise<unknown[]> {
  const ids = [];
  await pass();
  for (let call = calls.shift(); call; call = calls.shift()) {
    if (call.method === "train") ids.push(call.args[1]);
    await call.answer(call.method === "train" ? TRAINED : reportOf({}));
  }
  return ids;
}

test("there is a result only once every entry is in the report", async () => {
  const session = await open();
  await answer("report", reportOf({}));
  for (const _ of session.standings.value) await answer("train", TRAINED);
  expect(session.result.value).toBeUndefined();
  expect((await answer("report", reportOf({}))).args[2]).toHaveLength(16);
  expect([session.work.state.value, session.result.value]).toEqual(["done", reportOf({})]);
});

test("a change retrains only the models that it touches, wherever the others now stand", async () => {
  const session = await open();
  await trainAll();
  session.settings.set("epochs", 2);
  expect(session.result.value).toBeUndefined();
  expect(await trainAll()).toEqual(["logistic_512", "logistic_256", "logistic_128"]);
  session.settings.set("units", 256);
  const retrained = await trainAll();
  expect(retrained).toContain("ridge_64");
  expect(retrained).not.toContain("ridge_128");
});

test("Stop keeps the trained models, and Continue trains the rest", async () => {
  const session = await open();
  const [, done] = (await answer("train", TRAINED)).args;
  session.work.stop();
  expect(calls.splice(0).map((call) => call.isCancelled())).toEqual([true, true, true]);
  session.work.resume();
  const rest = await trainAll();
  expect(rest).toHaveLength(15);
  expect(rest).not.toContain(done);
});

test("a pin keeps its standings when the settings change", async () => {
  const session = await open();
  await trainAll();
  const before = session.standings.value;
  session.togglePin();
  session.settings.set("units", 256);
  expect(session.pinnedStandings.value).toBe(before);
  session.togglePin();
  expect(session.pinnedStandings.value).toEqual([]);
});

test("a lost model is a failure, unless it was no longer wanted", async () => {
  const session = await open();
  await trainAll();
  const ask = () => session.write(session.standings.value.at(-1) as Standing, "a", 1, 0);
  void ask();
  const outdated = await next("write");
  session.settings.set("seed", 1);
  await outdated.answer(null);
  expect(session.work.failure.value).toBeUndefined();

  await trainAll();
  void ask();
  await answer("write", null);
  expect(session.work.failure.value).toContain("lost its models");
  expect(session.standings.value).toEqual([]);
});
