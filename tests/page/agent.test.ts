import { expect, test } from "vitest";
import { answer, calls, goTo, next, pass, reportOf } from "./workers";

async function open(link: string) {
  goTo(link);
  return new (await import("../../www/agent/session")).AgentSession();
}

function summaryOf(seeds: number) {
  return { tallies: [{ cell: "riiu", seeds }], report: reportOf({ seeds }) };
}

async function showRace(finished: boolean): Promise<void> {
  await answer("open", { frame: { finished, episode: 0, agents: [] }, summary: summaryOf(1) });
  await pass(20);
}

async function gather(jobs: number): Promise<void> {
  await pass(300);
  await answer("gather", jobs);
}

async function trainOne(gathered: number): Promise<void> {
  await answer("train", new Uint8Array());
  await answer("add", summaryOf(gathered));
}

test("an address with no settings is the demo, each time that it is visited", async () => {
  const { settings } = await open("#agent");
  const { seed } = settings.values.value;
  goTo("#agent?cell=all");
  expect(settings.values.value.seed).not.toBe(seed);
  goTo("#agent");
  expect(settings.values.value.seed).toBe(seed);
});

test("the race plays only while it is watched", async () => {
  const { player } = await open("#agent");
  await showRace(false);
  await pass(1000);
  expect(calls).toEqual([]);
  player.isWatched.value = true;
  await pass(100);
  expect(calls.map(({ method }) => method)).toEqual(["advance"]);
});

test("a change makes the race old, but the number of seeds does not", async () => {
  const session = await open("#agent");
  await showRace(true);
  expect(session.result.value?.metrics.seeds).toBe(1);
  session.settings.set("seeds", 6);
  expect([session.isOld.value, session.result.value]).toEqual([false, undefined]);
  session.settings.set("rank", 2);
  expect(session.isOld.value).toBe(true);
});

test("a break by hand goes into the link, and the race goes on", async () => {
  const session = await open("#agent");
  await showRace(false);
  session.player.intervene("up", true);
  await answer("intervene", "break-up-0.3");
  expect(location.hash).toContain("events=break-up-0.3");
  expect([session.isOld.value, calls.map(({ method }) => method)]).toEqual([false, ["advance"]]);
});

test("seeds that had ended before Stop are not trained again", async () => {
  const session = await open("#agent?seeds=3");
  await gather(3);
  await trainOne(1);
  session.work.stop();
  const stopped = [await next("train"), await next("train")];
  expect(stopped.map((call) => call.isCancelled())).toEqual([true, true]);
  await pass(0, () => session.work.resume());
  expect(calls.filter(({ method }) => method === "train").map(({ args }) => args[1])).toEqual([
    1, 2,
  ]);
  await trainOne(2);
  expect(session.result.value).toBeUndefined();
  await trainOne(3);
  expect(session.result.value?.metrics.seeds).toBe(3);
});

test("a pin keeps one seed and the medians apart, and no race that had not ended", async () => {
  for (const finished of [true, false]) {
    const session = await open("#agent?seeds=2");
    await showRace(finished);
    await gather(2);
    await trainOne(1);
    await trainOne(2);
    session.togglePin();
    expect(session.pinnedTallies.value).toEqual({
      watched: finished ? summaryOf(1).tallies : [],
      medians: summaryOf(2).tallies,
    });
    session.togglePin();
    expect(session.pinnedTallies.value).toEqual({ watched: [], medians: [] });
  }
});
