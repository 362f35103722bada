import * as Comlink from "comlink";
import { runTask } from "../../pkg/phiscope";
import { pause } from "./pause";
import { work } from "./serve";

export const task = {
  async run(task: Uint8Array): Promise<Uint8Array> {
    const signal = work.begin();
    const sums = await runTask(task, { pause: () => pause(signal) });
    return Comlink.transfer(sums, [sums.buffer]);
  },
};
