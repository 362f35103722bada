/// <reference types="node" />
// Sessions run here with the real settings tables, a stand-in for the browser's history, and
// workers that a test answers for.
import { readFileSync } from "node:fs";
import { beforeEach, vi } from "vitest";
import { calls, fakeWorker } from "./workers";

vi.mock("../../www/compute/workers", () => ({
  coreWorker: fakeWorker,
  textLab: fakeWorker(),
  laterWorker: fakeWorker,
  signalWorker: fakeWorker,
  trainerWorker: fakeWorker,
  reportsWorker: fakeWorker(),
}));

const wasm = await WebAssembly.compile(readFileSync("pkg/phiscope_bg.wasm"));

/** Each test gets a newly loaded page, since a session lasts as long as its page does. */
beforeEach(async () => {
  const [window, location] = [new EventTarget(), { hash: "" }];
  const setHash = (_: unknown, __: string, link: string): void => {
    location.hash = link;
  };
  for (const [name, value] of Object.entries({
    location,
    history: { pushState: setHash, replaceState: setHash },
    addEventListener: window.addEventListener.bind(window),
    dispatchEvent: window.dispatchEvent.bind(window),
    navigator: { hardwareConcurrency: 2 },
    matchMedia: () => Object.assign(new EventTarget(), { matches: false }),
    requestAnimationFrame: (draw: () => void) => setTimeout(draw),
  })) {
    vi.stubGlobal(name, value);
  }
  vi.resetModules();
  (await import("../../pkg/phiscope")).initSync({ module: wasm });
  vi.useFakeTimers();
  calls.length = 0;
  return () => void vi.clearAllTimers();
});
