import * as Comlink from "comlink";
import type { Host } from "../../pkg/phiscope";
import { askForHelper } from "./helpers";
import { RemoteWorker, workerCount } from "./remote";
import { servedWasm } from "./serve";
import type { TaskRole } from "./task.worker";

type TaskWorker = RemoteWorker<TaskRole>;

/** One worker a core, each running one task at a time. It lives in a worker whose script serves tasks too. */
export class Pool {
  private readonly size = workerCount();
  private readonly idle = Array.from(
    { length: this.size },
    (): TaskWorker => new RemoteWorker(askForHelper, servedWasm),
  );
  private readonly queue: ((worker: TaskWorker) => void)[] = [];

  constructor() {
    for (const worker of this.idle) worker.prepare();
  }

  /** The pool as the core uses it for one experiment, until `signal` cancels that. */
  until(signal: AbortSignal): Host["pool"] {
    return { size: this.size, spawn: (task) => this.spawn(task, signal) };
  }

  private async spawn(task: Uint8Array, signal: AbortSignal): Promise<Uint8Array> {
    const worker =
      this.idle.pop() ?? (await new Promise<TaskWorker>((take) => this.queue.push(take)));
    try {
      return await worker.run(signal, (api) => api.run(Comlink.transfer(task, [task.buffer])));
    } finally {
      const next = this.queue.shift();
      if (next) next(worker);
      else this.idle.push(worker);
    }
  }
}
