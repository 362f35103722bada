import { batch, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { messageOf } from "../compute/errors";
import { Newest } from "../compute/newest";
import { listening } from "../compute/remote";

export type WorkState = "running" | "done" | "stopped" | "failed";

/** What the toolbar and the status line know of a view's work. */
export interface Work {
  readonly state: ReadonlySignal<WorkState>;
  /** The share done, if that is known. */
  readonly progress: ReadonlySignal<number | undefined>;
  readonly failure: ReadonlySignal<string | undefined>;
  stop(): void;
  /** Does what is left to do for the present settings. */
  resume(): void;
}

/** Work that begins again whenever what it follows changes, and that the user can stop. */
export class Job implements Work {
  readonly state = signal<WorkState>("running");
  readonly progress = signal<number | undefined>(undefined);
  readonly failure = signal<string | undefined>(undefined);

  private readonly newest = new Newest();

  /** `discard` drops what a failure leaves in doubt. */
  constructor(
    private readonly run: (signal: AbortSignal) => Promise<void>,
    private readonly discard: () => void,
  ) {}

  follow(...causes: ReadonlySignal<unknown>[]): void {
    effect(() => {
      for (const cause of causes) cause.value;
      untracked(() => this.resume());
    });
  }

  resume(): void {
    const signal = this.newest.begin();
    this.enter("running");
    this.run(signal).then(
      () => signal.aborted || this.enter("done"),
      (error: unknown) => signal.aborted || this.fail(error),
    );
  }

  stop(): void {
    if (this.state.peek() !== "running") return;
    this.newest.cancel();
    this.enter("stopped");
  }

  fail(error: unknown): void {
    this.newest.cancel();
    batch(() => {
      this.discard();
      this.enter("failed", messageOf(error));
    });
  }

  /**
   * Lends `use` a port, on which a worker tells how far it is until `signal` cancels it. With
   * `isSteady`, the bar does not start again at each stage.
   */
  showProgress<T>(
    signal: AbortSignal,
    use: (port: MessagePort) => Promise<T>,
    { isSteady = false } = {},
  ): Promise<T> {
    const { progress } = this;
    return listening((share: number) => {
      if (!signal.aborted) progress.value = Math.max(share, (isSteady && progress.peek()) || 0);
    }, use);
  }

  private enter(state: WorkState, failure?: string): void {
    batch(() => {
      this.state.value = state;
      this.failure.value = failure;
      this.progress.value = undefined;
    });
  }
}
