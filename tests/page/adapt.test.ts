import { expect, test } from "vitest";
import { answer, calls, goTo, next, pass, reportOf } from "./workers";

async function open() {
  goTo("#adapt?watch=50");
  const session = new (await import("../../www/adapt/session")).AdaptSession();
  await answer("open", undefined);
  await answer("step", { step: 1 });
  await answer("examine", reportOf({ repair_steps: 2 }));
  return session;
}

test("the show plays only while it is watched", async () => {
  const session = await open();
  await pass(1000);
  expect(calls).toEqual([]);
  session.isWatched.value = true;
  await pass(1000);
  expect(calls.map(({ method }) => method)).toEqual(["step"]);
});

test("a fault by hand goes into the link, and the show goes on", async () => {
  const session = await open();
  void session.intervene("dead-up");
  await answer("intervene", "dead-up-1");
  expect(location.hash).toContain("events=dead-up-1");
  expect([session.scenes.value.length, session.isOld.value]).toEqual([1, true]);
  expect(calls.map(({ method }) => method)).toEqual(["examine"]);
});

test("any other change begins a new show, which no step of the old one joins", async () => {
  const session = await open();
  void session.step();
  const late = await next("step");
  session.settings.set("seed", 5);
  await late.answer({ step: 2 });
  expect([session.scenes.value, session.result.value]).toEqual([[], undefined]);
});
