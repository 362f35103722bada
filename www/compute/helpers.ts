// A worker's helpers are launched by the page, since Firefox can hang when one worker launches
// another while a debugger is attached. The two then talk directly, over a port.
import type { Launched } from "./remote";

/** What a worker posts to the page to get a helper. */
interface Request {
  /** For the helper to answer on. */
  calls: MessagePort;
  /** It carries the helper's errors to the worker, and the word to end it back. */
  care: MessagePort;
}

/** In a worker: stands for a helper that runs this worker's own script. */
export function askForHelper(): Launched {
  const [calls, care] = [new MessageChannel(), new MessageChannel()];
  const helper: Request = { calls: calls.port2, care: care.port2 };
  postMessage({ helper }, { transfer: [helper.calls, helper.care] });
  const launched: Launched = Object.assign(calls.port1, {
    onerror: null,
    terminate: () => care.port1.postMessage("end"),
  });
  care.port1.onmessage = ({ data }) =>
    launched.onerror?.(new ErrorEvent("error", { message: data }));
  return launched;
}

/** In the page: launches a worker, and the helpers that it asks for. They end when it does. */
export function withHelpers(launch: (name: string) => Worker, name: string): Worker {
  const worker = launch(name);
  const all = [worker];
  worker.addEventListener("message", ({ data }: MessageEvent<{ helper?: Request }>) => {
    if (!data.helper) return;
    const [{ calls, care }, helper] = [data.helper, launch("task")];
    all.push(helper);
    helper.postMessage({ calls }, [calls]);
    helper.onerror = (event) => {
      event.preventDefault();
      care.postMessage(event.message);
    };
    care.onmessage = () => helper.terminate();
  });
  worker.terminate = () => {
    for (const own of all) Worker.prototype.terminate.call(own);
  };
  return worker;
}
