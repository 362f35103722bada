import { expect, test } from "vitest";
import type { DataSession } from "../../www/data/session";
import { answer, calls, goTo, next, pass, reportOf } from "./workers";

const [HASH, OTHER_HASH] = ["a".repeat(64), "b".repeat(64)];

async function open(link: string): Promise<DataSession> {
  goTo(link);
  return new (await import("../../www/data/session")).DataSession();
}

async function give({ input }: DataSession, name: string, hash: string): Promise<boolean> {
  const taken = input.open(name, new Blob());
  await answer("inspect", { hash, copy: new Blob() });
  return taken;
}

test("a link waits for its file, by any name and any length of hash", async () => {
  for (const hash of [HASH, HASH.slice(0, 6)]) {
    const session = await open(`#phi?data=eeg.csv&data-hash=${hash}&window=100`);
    expect(await give(session, "renamed.csv", HASH)).toBe(true);
    expect(session.settings.values.value).toMatchObject({ data: "renamed.csv", window: 100 });
    session.input.kind.files.value = [];
  }
});

test("another file is refused, and measured with the link's settings on request", async () => {
  const session = await open(`#phi?data=eeg.csv&data-hash=${HASH}&window=100`);
  expect(await give(session, "eeg.csv", OTHER_HASH)).toBe(false);
  expect(calls).toEqual([]);
  session.settings.problems.value[0]?.action?.run();
  expect((await next("columns")).args[0]).toMatch(/window=100.*data-hash=b{16}&/);
});

test("a file named pair is not the simulated pair", async () => {
  const session = await open(`#phi?data=pair&data-hash=${HASH}`);
  expect(session.input.isMissing.value).toBe(true);
});

test("of two files that are opened at once, the later is taken", async () => {
  const { input } = await open("#phi");
  for (const name of ["slow.csv", "quick.csv"]) void input.open(name, new Blob());
  const slow = await next("inspect");
  await answer("inspect", { hash: OTHER_HASH, copy: new Blob() });
  await slow.answer({ hash: HASH, copy: new Blob() });
  expect([input.name.value, input.opening.value]).toEqual(["quick.csv", undefined]);
});

test("a file whose rows are refused is named, and its columns can still be chosen", async () => {
  const session = await open(`#phi?data=eeg.csv&data-hash=${HASH}`);
  await give(session, "eeg.csv", HASH);
  await answer("columns", ["Fz", "Cz"]);
  await (await next("measure")).fail("row 4 has no value");
  expect(session.work.failure.value).toBe("“eeg.csv” cannot be measured: row 4 has no value");
  expect(session.columns.value).toEqual(["Fz", "Cz"]);
  session.input.turnTo("pair");
  expect(session.columns.value).toEqual([]);
});

test("a run that ends after a change is shown as old, but not beside a missing file", async () => {
  const session = await open("#phi");
  await pass();
  session.settings.set("lag", 2);
  await answer("measure", { report: reportOf({}) });
  expect([session.caveat.value, session.result.value]).toEqual(["old", undefined]);
  goTo(`#phi?data=eeg.csv&data-hash=${HASH}`);
  await answer("measure", { report: reportOf({}) });
  expect(session.shown.value).toBeUndefined();
});

test("a file that opens after the user has left does not take over the address", async () => {
  const session = await open("#phi");
  goTo("#papers");
  await give(session, "eeg.csv", HASH);
  expect(location.hash).toBe("#papers");
  expect((await import("../../www/settings/address")).lastLinkTo("phi")).toContain("eeg.csv");
});
