import { beforeEach, expect, test, vi } from "vitest";
import { answer, goTo, next, pass } from "./workers";

/** Reading a real blob takes a turn of the real clock, which these tests do not run. */
function fileOf(name: string, json: unknown): File {
  return { name, size: 1, text: async () => JSON.stringify(json) } as File;
}

const fetch = vi.fn();
beforeEach(() => {
  fetch.mockReset().mockResolvedValue({ ok: true, blob: async () => fileOf("study", {}) });
  vi.stubGlobal("fetch", fetch);
});

async function open(link: string) {
  goTo(link);
  return new (await import("../../www/papers/session")).PapersSession();
}

test("a study is never shown under another's name, and is downloaded once", async () => {
  const session = await open("#papers?study=riiu");
  const slow = await next("renderResult");
  goTo("#papers?study=transformer");
  await slow.answer("RIIU");
  expect(session.shown.value).toBeUndefined();
  await answer("renderResult", "transformer");
  goTo("#papers?study=riiu");
  expect([session.shown.value?.html, fetch.mock.calls.length]).toEqual(["RIIU", 2]);
});

test("the address holds the open claims", async () => {
  const session = await open("#papers?study=riiu&claim=a");
  session.setClaim("b & c", true);
  session.setClaim("a", false);
  expect(location.hash).toBe("#papers?study=riiu&claim=b+%26+c");
  expect(session.openClaims.value).toEqual(["b & c"]);
});

test("two results of one name each have their own address", async () => {
  const session = await open("#papers?study=nothing");
  const addresses = [];
  for (const html of ["first", "second"]) {
    void session.open(fileOf("result.json", {}));
    await answer("renderResult", html);
    addresses.push(location.hash);
    await pass(1000);
  }
  goTo(addresses[0] as string);
  expect([session.shown.value?.html, session.problems.value]).toEqual(["first", []]);
});

test("a run leads to its view, if it has one", async () => {
  const session = await open("#papers?study=nothing");
  for (const [command, link] of [
    ["phi", "#phi?lag=2"],
    ["ngram", undefined],
  ]) {
    void session.open(fileOf("run.json", { command, settings: { lag: 2 } }));
    await answer("renderResult", "");
    expect(session.shown.value?.link).toBe(link);
  }
});
