import * as Comlink from "comlink";
import type { Control } from "../../pkg/phiscope";
import { Newest } from "./newest";
import { pause } from "./pause";

/** What every worker has beside its role's methods. */
export interface Served {
  /** To be called first. The worker holds the lock named `life` for as long as it lives. */
  start(wasm: WebAssembly.Module, life: string): Promise<void>;
  cancel(): Promise<void>;
}

/** The page draws itself again for each word of progress, on a core that the work could use. */
const PROGRESS_MS = 100;

const work = new Newest();

/** Begins this worker's one long piece of work, in place of any earlier. Progress goes to `port`. */
export function beginWork(port?: MessagePort): Control & { signal: AbortSignal } {
  const signal = work.begin();
  let told = performance.now();
  const progress = (_: string, share: number): void => {
    if (performance.now() - told < PROGRESS_MS) return;
    told = performance.now();
    port?.postMessage(share);
  };
  return { signal, pause: () => pause(signal), progress };
}

const served = Promise.withResolvers<WebAssembly.Module>();

/** The wasm that this worker was sent, for its helpers. */
export function servedWasm(): Promise<WebAssembly.Module> {
  return served.promise;
}

/** Answers for the role that this worker is named after. `init` starts the wasm that it is sent. */
export function serve(
  roles: Record<string, object>,
  init: (options: { module_or_path: WebAssembly.Module }) => Promise<unknown>,
): void {
  const common: Served = {
    async start(wasm, life) {
      served.resolve(wasm);
      await init({ module_or_path: wasm });
      if (!navigator.locks) return;
      await new Promise((held) => navigator.locks.request(life, () => new Promise(() => held(0))));
    },
    cancel: async () => work.cancel(),
  };
  const api = { ...roles[self.name], ...common };
  if (self.name !== "task") Comlink.expose(api);
  // A helper is first sent the port of the worker that it works for.
  else self.onmessage = ({ data }) => Comlink.expose(api, data.calls);
}
