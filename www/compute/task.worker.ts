import * as Comlink from "comlink";
import { runTask } from "../../pkg/phiscope";
import { Newest, pause } from "./pause";
import { serve } from "./serve";

const work = new Newest();

const api = {
  async run(task: Uint8Array): Promise<Uint8Array> {
    const signal = work.begin();
    const sums = await runTask(task, { pause: () => pause(signal) });
    return Comlink.transfer(sums, [sums.buffer]);
  },
  cancel: (): void => work.cancel(),
};

export type TaskApi = typeof api;
serve(api);
