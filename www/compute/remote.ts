import * as Comlink from "comlink";
import laterUrl from "../../pkg/later_bg.wasm?url";
import { compile } from "./compile";
import type { CoreRoles } from "./core.worker";
import { messageOf } from "./errors";
import type { LaterRoles } from "./later.worker";

type Roles = CoreRoles & LaterRoles;

/** What every worker has beside its role's methods. It must be called first. */
export interface Startable {
  /** The worker holds the lock named `life` for as long as it lives. */
  start(core: WebAssembly.Module, life: string): Promise<void>;
}

let core: WebAssembly.Module;
let later: Promise<WebAssembly.Module> | undefined;

export function shareCore(module: WebAssembly.Module): void {
  core = module;
}

/** A worker for a role, and the wasm that it needs. Each wasm is compiled once. */
function launch(name: keyof Roles): [Worker, Promise<WebAssembly.Module>] {
  if (name !== "agent" && name !== "data") {
    const worker = new Worker(new URL("./core.worker.ts", import.meta.url), {
      type: "module",
      name,
    });
    return [worker, Promise.resolve(core)];
  }
  later ??= compile(laterUrl);
  later.catch(() => {
    later = undefined;
  });
  return [
    new Worker(new URL("./later.worker.ts", import.meta.url), { type: "module", name }),
    later,
  ];
}

interface Running<Api> {
  api: Comlink.Remote<Api>;
  ready: Promise<void>;
  /** Rejects a call that is waiting for an answer. */
  waiting: Set<(reason: Error) => void>;
  end(reason: Error): void;
}

/** A worker that starts when first called. If it dies, its calls fail and the next starts another. */
export class RemoteWorker<Role extends keyof Roles, Api = Roles[Role]> {
  private running: Running<Api> | undefined;

  constructor(private readonly role: Role) {}

  call<T>(use: (api: Comlink.Remote<Api>) => Promise<T>): Promise<T> {
    this.running ??= this.start();
    const { api, ready, waiting, end } = this.running;
    return new Promise((resolve, reject) => {
      waiting.add(reject);
      ready
        .then(() => use(api))
        .then(resolve, (error: unknown) => {
          // After a trap, the wasm's memory cannot be trusted.
          if (error instanceof Error && error.name === "RuntimeError") end(died(error.message));
          reject(error);
        })
        .finally(() => waiting.delete(reject));
    });
  }

  stop(): void {
    this.running?.end(new DOMException("The worker was stopped.", "AbortError"));
  }

  private start(): Running<Api> {
    const [worker, module] = launch(this.role);
    const api = Comlink.wrap<Api>(worker);
    const waiting = new Set<(reason: Error) => void>();
    const end = (reason: Error): void => {
      if (this.running?.waiting === waiting) this.running = undefined;
      for (const reject of waiting) reject(reason);
      if (!worker.onerror) return;
      // Comlink keeps the worker for as long as its proxy lives, so the worker must not keep that.
      worker.onerror = null;
      api[Comlink.releaseProxy]();
      worker.terminate();
    };
    worker.onerror = (event) => {
      event.preventDefault();
      end(died(event.message ?? "its script could not be loaded"));
    };

    // A worker that is killed sends no event, but its lock comes free. Plain HTTP has no locks.
    const life = `worker ${Math.random()}`;
    const ready = module
      .then((module) => (api as unknown as Startable).start(module, life))
      .then(
        () => void navigator.locks?.request(life, () => end(died("it was closed"))),
        (error: unknown) => end(died(messageOf(error))),
      );
    return { api, ready, waiting, end };
  }
}

function died(cause: string): Error {
  return new Error(`A worker stopped (${cause}). It may have run out of memory.`);
}
