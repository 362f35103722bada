/** Work younger than this may finish, or a steady drag would never show a figure. */
const GRACE_MS = 150;

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Runs one piece of work at a time, and cancels none before it has had a moment to finish. */
export class Grace {
  private last: Promise<unknown> = Promise.resolve();

  async run<T>(signal: AbortSignal, work: (lenient: AbortSignal) => Promise<T>): Promise<T> {
    await this.last;
    signal.throwIfAborted();
    const [lenient, timeUp] = [new AbortController(), sleep(GRACE_MS)];
    signal.addEventListener("abort", () => timeUp.then(() => lenient.abort()));
    const done = work(lenient.signal);
    this.last = done.catch(() => {});
    return done;
  }
}
