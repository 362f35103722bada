import * as Comlink from "comlink";
import { runTask } from "../../pkg/phiscope";
import { Newest, pause } from "./pause";

const work = new Newest();

export const task = {
  async run(task: Uint8Array): Promise<Uint8Array> {
    const signal = work.begin();
    const sums = await runTask(task, { pause: () => pause(signal) });
    return Comlink.transfer(sums, [sums.buffer]);
  },
  cancel: (): void => work.cancel(),
};
