import * as Comlink from "comlink";
import init from "../../pkg/phiscope";
import { type Startable, shareCore } from "./remote";

/** Offers a worker's methods to its `RemoteWorker`, which calls none until the core is loaded. */
export function serve(api: object): void {
  const startable: Startable = {
    async start(core, life) {
      shareCore(core);
      await init({ module_or_path: core });
      if (!navigator.locks) return;
      await new Promise((held) => navigator.locks.request(life, () => new Promise(() => held(0))));
    },
  };
  Comlink.expose({ ...api, ...startable });
}
