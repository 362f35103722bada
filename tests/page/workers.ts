import { expect, vi } from "vitest";
import type { Report } from "../../pkg/phiscope";

/** A call to a worker, which waits until a test answers it. */
export interface Call {
  method: string;
  args: unknown[];
  isCancelled(): boolean;
  answer(value: unknown): Promise<void>;
  fail(message: string): Promise<void>;
}

/** Those not yet taken by a test, oldest first. */
export const calls: Call[] = [];

type Use = (api: unknown) => Promise<unknown>;

/** It behaves as `RemoteWorker` does: a cancelled call fails, whatever the worker answers. */
export function fakeWorker() {
  const apiUnder = (signal?: AbortSignal): unknown =>
    new Proxy(
      {},
      {
        get:
          (_, method: string) =>
          (...args: unknown[]) =>
            new Promise((resolve, reject) => {
              calls.push({
                method,
                args,
                isCancelled: () => signal?.aborted ?? false,
                answer: (value) => pass(0, () => resolve(value)),
                fail: (message) => pass(0, () => reject(new Error(message))),
              });
            }),
      },
    );
  return {
    call: (use: Use) => use(apiUnder()),
    callOnce: (use: Use) => use(apiUnder()),
    async run(signal: AbortSignal, use: Use) {
      signal.throwIfAborted();
      const result = await use(apiUnder(signal));
      signal.throwIfAborted();
      return result;
    },
    release: () => {},
  };
}

/** Lets time pass, after doing something. */
export async function pass(milliseconds = 0, after = (): unknown => undefined): Promise<void> {
  after();
  await vi.advanceTimersByTimeAsync(milliseconds);
}

/** Takes the oldest waiting call of a method. */
export async function next(method: string): Promise<Call> {
  await pass();
  expect(calls.map((call) => call.method)).toContain(method);
  return calls.splice(
    calls.findIndex((call) => call.method === method),
    1,
  )[0] as Call;
}

export async function answer(method: string, value: unknown): Promise<Call> {
  const call = await next(method);
  await call.answer(value);
  return call;
}

export function reportOf(metrics: Report["metrics"]): Report {
  const figures = Object.fromEntries(
    Object.entries(metrics).map(([name, number]) => [name, { value: { kind: "number", number } }]),
  );
  return { metrics, figures, series: {}, notes: [], settings: {} } as unknown as Report;
}

export function goTo(link: string): void {
  location.hash = link;
  dispatchEvent(new Event("popstate"));
  dispatchEvent(new Event("hashchange"));
}
