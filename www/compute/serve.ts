import * as Comlink from "comlink";
import type { Startable } from "./remote";

/** Answers for the role that this worker is named after. `init` starts the wasm that it is sent. */
export function serve(
  roles: Record<string, object>,
  init: (module: WebAssembly.Module) => Promise<unknown>,
): void {
  const startable: Startable = {
    async start(module, life) {
      await init(module);
      if (!navigator.locks) return;
      await new Promise((held) => navigator.locks.request(life, () => new Promise(() => held(0))));
    },
  };
  Comlink.expose({ ...roles[self.name], ...startable });
}
