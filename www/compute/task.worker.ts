import * as Comlink from "comlink";
import type { runTask } from "../../pkg/phiscope";
import { beginWork } from "./serve";

export interface TaskRole {
  run(task: Uint8Array): Promise<Uint8Array>;
}

/** Each wasm that makes tasks runs them too. */
export function taskRole(run: typeof runTask): TaskRole {
  return {
    async run(task) {
      const sums = await run(task, beginWork());
      return Comlink.transfer(sums, [sums.buffer]);
    },
  };
}
