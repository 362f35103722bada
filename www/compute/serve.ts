import * as Comlink from "comlink";
import { Newest } from "./newest";

/** What every worker has beside its role's methods. */
export interface Served {
  /** To be called first. The worker holds the lock named `life` for as long as it lives. */
  start(wasm: WebAssembly.Module, life: string): Promise<void>;
  cancel(): Promise<void>;
}

/** This worker's one long piece of work. A role begins it, and any caller can cancel it. */
export const work = new Newest();

let served: WebAssembly.Module;

/** The wasm that this worker was sent, for workers of its own. */
export async function servedWasm(): Promise<WebAssembly.Module> {
  return served;
}

/** Answers for the role that this worker is named after. `init` starts the wasm that it is sent. */
export function serve(
  roles: Record<string, object>,
  init: (options: { module_or_path: WebAssembly.Module }) => Promise<unknown>,
): void {
  const common: Served = {
    async start(wasm, life) {
      served = wasm;
      await init({ module_or_path: wasm });
      if (!navigator.locks) return;
      await new Promise((held) => navigator.locks.request(life, () => new Promise(() => held(0))));
    },
    cancel: async () => work.cancel(),
  };
  Comlink.expose({ ...roles[self.name], ...common });
}
