import * as Comlink from "comlink";
import type { Host } from "../../pkg/phiscope";
import { pause } from "./pause";
import { RemoteWorker } from "./remote";

/** Each worker has a memory of its own, so more would cost more than they give. */
const MAX_WORKERS = 8;
export const WORKERS = Math.min(navigator.hardwareConcurrency, MAX_WORKERS);

export type OnProgress = (stage: string, share: number) => void;

/** One worker a core, each running one task at a time. */
export class Pool {
  private readonly size = WORKERS;
  private readonly idle = Array.from({ length: this.size }, () => new RemoteWorker("task"));
  private readonly queue: ((worker: RemoteWorker<"task">) => void)[] = [];

  /** What the core needs to run one experiment here, until `signal` cancels it. */
  host(signal: AbortSignal, progress: OnProgress): Host {
    return {
      threads: this.size,
      spawn: (task) => this.spawn(task, signal),
      pause: () => pause(signal),
      progress,
      validated: () => {},
    };
  }

  private async spawn(task: Uint8Array, signal: AbortSignal): Promise<Uint8Array> {
    const worker =
      this.idle.pop() ?? (await new Promise<RemoteWorker<"task">>((take) => this.queue.push(take)));
    const cancel = (): void => void worker.call((api) => api.cancel()).catch(() => {});
    signal.addEventListener("abort", cancel);
    try {
      signal.throwIfAborted();
      const sums = await worker.call((api) => api.run(Comlink.transfer(task, [task.buffer])));
      signal.throwIfAborted();
      return sums;
    } finally {
      signal.removeEventListener("abort", cancel);
      const next = this.queue.shift();
      if (next) next(worker);
      else this.idle.push(worker);
    }
  }
}
