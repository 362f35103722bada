import * as Comlink from "comlink";
import { runTask } from "../../pkg/phiscope";
import { beginWork } from "./serve";

export const task = {
  async run(task: Uint8Array): Promise<Uint8Array> {
    const sums = await runTask(task, beginWork());
    return Comlink.transfer(sums, [sums.buffer]);
  },
};
