import * as Comlink from "comlink";
import { DownloadError, messageOf } from "./errors";
import type { Served } from "./serve";

/** Each worker has a memory of its own, so more would cost more than they give. */
const MAX_WORKERS = 8;

/** How many workers one piece of work is spread over. */
export function workerCount(): number {
  return Math.min(navigator.hardwareConcurrency, MAX_WORKERS);
}

/** A worker, or what stands for one. */
export interface Launched extends Comlink.Endpoint {
  onerror: ((event: ErrorEvent) => void) | null;
  terminate(): void;
}

type Use<Api, T> = (api: Comlink.Remote<Api>) => Promise<T>;

interface Running<Api> {
  api: Comlink.Remote<Api> & Served;
  ready: Promise<void>;
  /** Each rejects a call that is waiting for an answer. */
  waiting: Set<(reason: Error) => void>;
  end(reason?: Error): void;
}

/** A worker that starts when first called. If it dies, its calls fail and the next starts another. */
export class RemoteWorker<Api> {
  private running: Running<Api> | undefined;
  private isReleased = false;

  constructor(
    private readonly launch: () => Launched,
    private readonly wasm: () => Promise<WebAssembly.Module>,
  ) {}

  /** Starts it ahead of its first call. */
  prepare(): Running<Api> {
    this.running ??= this.start();
    return this.running;
  }

  call<T>(use: Use<Api, T>): Promise<T> {
    this.isReleased = false;
    const { api, ready, waiting, end } = this.prepare();
    return new Promise((resolve, reject) => {
      waiting.add(reject);
      ready
        .then(() => use(api))
        .then(resolve, (error: unknown) => {
          // After a trap, the wasm's memory cannot be trusted.
          if (error instanceof Error && error.name === "RuntimeError") end(died(error.message));
          reject(error);
        })
        .finally(() => {
          waiting.delete(reject);
          if (this.isReleased) this.release();
        });
    });
  }

  /** A call after which the worker is released. */
  callOnce<T>(use: Use<Api, T>): Promise<T> {
    return this.call(use).finally(() => this.release());
  }

  /** A call that `signal` cancels: the worker gives it up at its next pause, and lives on. */
  async run<T>(signal: AbortSignal, use: Use<Api, T>): Promise<T> {
    signal.throwIfAborted();
    const answer = this.call(use);
    const { api, ready } = this.running as Running<Api>;
    // A worker that has died has nothing to cancel.
    const cancel = (): void => void ready.then(() => api.cancel()).catch(() => {});
    signal.addEventListener("abort", cancel);
    const result = await answer.finally(() => signal.removeEventListener("abort", cancel));
    signal.throwIfAborted();
    return result;
  }

  /** Frees the worker's memory once it has answered its calls, unless another call comes first. */
  release(): void {
    this.isReleased = true;
    if (this.running?.waiting.size === 0) this.running.end();
  }

  private start(): Running<Api> {
    const worker = this.launch();
    const api = Comlink.wrap<Api>(worker) as Running<Api>["api"];
    const waiting: Running<Api>["waiting"] = new Set();
    const end = (reason?: Error): void => {
      if (this.running?.waiting === waiting) this.running = undefined;
      if (reason) for (const reject of waiting) reject(reason);
      if (!worker.onerror) return;
      // Comlink keeps the worker for as long as its proxy lives, so the worker must not keep that.
      worker.onerror = null;
      api[Comlink.releaseProxy]();
      worker.terminate();
    };
    worker.onerror = (event) => {
      event.preventDefault();
      // A script that throws has a message, and one that never arrived has none.
      end(event.message ? died(event.message) : new DownloadError("one of its scripts"));
    };

    // A worker that is killed sends no event, but its lock comes free. Plain HTTP has no locks.
    const life = `worker ${Math.random()}`;
    const ready = this.wasm()
      .then((module) => api.start(module, life))
      .then(
        () => void navigator.locks?.request(life, () => end(died("it was closed"))),
        (error: unknown) => end(error instanceof DownloadError ? error : died(messageOf(error))),
      );
    return { api, ready, waiting, end };
  }
}

/** Lends `use` a port to pass to a worker, and gives `hear` what the worker posts to it. */
export function listening<Message, T>(
  hear: (message: Message) => void,
  use: (port: MessagePort) => Promise<T>,
): Promise<T> {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }: MessageEvent<Message>) => hear(data);
  return use(Comlink.transfer(port2, [port2])).finally(() => port1.close());
}

function died(cause: string): Error {
  return new Error(`A worker stopped (${cause}). It may have run out of memory.`);
}
