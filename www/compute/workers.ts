// The page's workers. Each wasm has a script, which serves the roles that need that wasm.
import laterUrl from "../../pkg/later_bg.wasm?url";
import coreUrl from "../../pkg/phiscope_bg.wasm?url";
import reportsUrl from "../../pkg/reports_bg.wasm?url";
import scoreboardUrl from "../../pkg/scoreboard_bg.wasm?url";
import signalUrl from "../../pkg/signal_bg.wasm?url";
import type { trainer } from "../scoreboard/trainer.worker";
import type { CoreRoles } from "./core.worker";
import { wasmAt } from "./downloads";
import { withHelpers } from "./helpers";
import type { LaterRoles } from "./later.worker";
import { RemoteWorker } from "./remote";
import type { reports } from "./reports.worker";
import type { SignalRoles } from "./signal.worker";

/** The main thread uses it too, for settings alone. */
export const coreWasm = wasmAt(coreUrl, "its program");
const laterWasm = wasmAt(laterUrl, "this view's program");
const signalWasm = wasmAt(signalUrl, "the program for signals and wirings");
const scoreboardWasm = wasmAt(scoreboardUrl, "the Scoreboard's program");
const reportsWasm = wasmAt(reportsUrl, "the program that writes reports");

export function coreWorker<Role extends keyof CoreRoles>(
  name: Role,
): RemoteWorker<CoreRoles[Role]> {
  const launch = (name: string): Worker =>
    new Worker(new URL("./core.worker.ts", import.meta.url), { type: "module", name });
  return new RemoteWorker(() => withHelpers(launch, name), coreWasm);
}

/** The first view's, which the page starts while it is still loading. */
export const textLab = coreWorker("lab");

export function laterWorker<Role extends keyof LaterRoles>(
  name: Role,
): RemoteWorker<LaterRoles[Role]> {
  return new RemoteWorker(
    () => new Worker(new URL("./later.worker.ts", import.meta.url), { type: "module", name }),
    laterWasm,
  );
}

export function signalWorker<Role extends keyof SignalRoles>(
  name: Role,
): RemoteWorker<SignalRoles[Role]> {
  const launch = (name: string): Worker =>
    new Worker(new URL("./signal.worker.ts", import.meta.url), { type: "module", name });
  return new RemoteWorker(() => withHelpers(launch, name), signalWasm);
}

export function trainerWorker(): RemoteWorker<typeof trainer> {
  const name = "trainer";
  return new RemoteWorker(
    () => new Worker(new URL("./scoreboard.worker.ts", import.meta.url), { type: "module", name }),
    scoreboardWasm,
  );
}

export const reportsWorker = new RemoteWorker<typeof reports>(
  () =>
    new Worker(new URL("./reports.worker.ts", import.meta.url), {
      type: "module",
      name: "reports",
    }),
  reportsWasm,
);
