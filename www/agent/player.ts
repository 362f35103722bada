import { batch, computed, effect, signal } from "@preact/signals";
import type { Actuator, AgentSettings, Cell, Frame, Summary } from "../../pkg/later";
import { messageOf } from "../compute/errors";
import { laterWorker } from "../compute/workers";
import { sleep } from "../session/grace";
import type { Work, WorkState } from "../session/job";
import type { SettingsState } from "../settings/state";
import { prefersStillness } from "../ui/theme";
import type { Update } from "./agent.worker";

/** In steps a second. No machine reaches the last. */
export const SPEEDS = [2, 6, 20, 60, 120, 300, 1e7];
const USUAL_SPEED = 120;
/** After a break the race slows to this many steps a second for this long, so that it is seen. */
const STRUCK = { speed: 6, milliseconds: 2500 };
const TICK_MS = 8;
/** Time lost to a slow machine or a hidden tab is not made up for beyond this. */
const MAX_SECONDS_OWED = 0.1;

/** The race on show: it follows the settings, keeps the pace, and passes on what the user does. */
export class Player implements Work {
  readonly frame = signal<Frame | undefined>(undefined);
  readonly summary = signal<Summary | undefined>(undefined);
  readonly playing = signal(!prefersStillness.value);
  readonly speed = signal(USUAL_SPEED);
  /** Whether an actuator has only just broken. */
  readonly isStruck = signal(false);
  readonly failure = signal<string | undefined>(undefined);
  readonly finished = computed(() => this.frame.value?.finished ?? false);
  /** The race is for watching, so it waits while its view is closed. */
  readonly isWatched = signal(false);
  readonly progress = computed(
    () => (this.frame.value?.episode ?? 0) / this.settings.values.value.episodes,
  );
  readonly state = computed((): WorkState => {
    if (this.failure.value) return "failed";
    if (this.result.value) return "done";
    return this.playing.value && this.isWatched.value ? "running" : "stopped";
  });

  /** Which of several agents the figures and pictures are about. */
  readonly chosen = signal<Cell>("riiu");
  readonly focus = computed(() =>
    Math.max(0, this.summary.value?.tallies.findIndex((t) => t.cell === this.chosen.value) ?? 0),
  );
  readonly tally = computed(() => this.summary.value?.tallies[this.focus.value]);

  /** The link that the frame and the summary are of. */
  readonly shownLink = signal("");
  readonly isOld = computed(() => this.shownLink.value !== this.link.value);
  /** The final result of the present settings' first seed. */
  readonly result = computed(() =>
    this.finished.value && !this.isOld.value ? this.summary.value?.report : undefined,
  );

  /** The number of seeds is nothing to the race. */
  private readonly link = computed(() => {
    this.settings.link.value;
    return this.settings.with({ seeds: 1 }).link;
  });
  private readonly worker = laterWorker("agent");
  /** The link that the worker's race replays, and whether that race has ended. */
  private open: { link: string; finished: boolean } | undefined;
  private orders: (() => Promise<void>)[] = [];
  private isWorking = false;
  private pace = { owed: 0, since: 0 };
  private undrawn: (Update & { link: string }) | undefined;

  constructor(readonly settings: SettingsState<AgentSettings>) {
    effect(() => {
      [this.link.value, this.playing.value, this.isWatched.value];
      queueMicrotask(() => void this.work());
    });
  }

  stop(): void {
    if (!this.result.value) this.playing.value = false;
  }

  resume(): void {
    this.playing.value = true;
    // After a failure it was playing already.
    void this.work();
  }

  replay(): void {
    this.order(async () => {
      this.open = undefined;
    });
    this.playing.value = true;
  }

  step(): void {
    this.playing.value = false;
    this.order(() => this.advance(1));
  }

  intervene(actuator: Actuator, breaks: boolean): void {
    this.order(async () => {
      const events = await this.worker.call((api) => api.intervene(actuator, breaks));
      if (this.open?.link !== this.link.value) return;
      // The new link replays the race under way, so there is no need to start again.
      const open = this.open;
      batch(() => {
        this.settings.change({ events });
        this.shownLink.value = open.link = this.link.value;
        if (this.undrawn) this.undrawn.link = open.link;
      });
      await this.advance(0);
    });
  }

  private order(task: () => Promise<void>): void {
    this.orders.push(task);
    void this.work();
  }

  /** One call at a time, so that a dragged slider queues nothing up in the worker. */
  private async work(): Promise<void> {
    if (this.isWorking) return;
    this.isWorking = true;
    this.pace = { owed: 0, since: performance.now() };
    try {
      for (let task = this.nextTask(); task; task = this.nextTask()) await task();
    } catch (error) {
      this.open = undefined;
      this.failure.value = messageOf(error);
    }
    this.isWorking = false;
  }

  private nextTask(): (() => Promise<void>) | undefined {
    if (this.open?.link !== this.link.value) return () => this.reopen();
    const plays = this.playing.value && this.isWatched.value && !this.open.finished;
    return this.orders.shift() ?? (plays ? () => this.play() : undefined);
  }

  private async reopen(): Promise<void> {
    const link = this.link.value;
    this.orders = [];
    this.failure.value = this.undrawn = undefined;
    // Even if the settings come back to the race on show, the worker no longer has it.
    this.shownLink.value = "";
    this.open = { link, finished: false };
    this.show(await this.worker.call((api) => api.open(link)));
  }

  private async play(): Promise<void> {
    const isSlowed = this.isStruck.value && this.speed.value <= USUAL_SPEED;
    const [now, speed] = [
      performance.now(),
      Math.min(this.speed.value, isSlowed ? STRUCK.speed : Infinity),
    ];
    const earned = ((now - this.pace.since) / 1000) * speed;
    const owed = Math.min(this.pace.owed + earned, 1 + MAX_SECONDS_OWED * speed);
    this.pace = { owed: owed % 1, since: now };
    if (owed >= 1) await this.advance(Math.floor(owed));
    else await sleep(TICK_MS);
  }

  private async advance(steps: number): Promise<void> {
    this.show(await this.worker.call((api) => api.advance(steps)));
  }

  /** Draws at the screen's next frame, by when the worker is training again. */
  private show(update: Update): void {
    if (!this.open) return;
    this.open.finished = update.frame.finished;
    if (!this.undrawn) requestAnimationFrame(() => this.draw());
    this.undrawn = { ...this.undrawn, ...update, link: this.open.link };
  }

  private draw(): void {
    if (!this.undrawn) return;
    const { frame, summary, link } = this.undrawn;
    this.undrawn = undefined;
    const brokenIn = (shown: Frame | undefined): number => shown?.agents[0]?.broken.length ?? 0;
    if (brokenIn(frame) > brokenIn(this.frame.value)) {
      this.isStruck.value = true;
      void sleep(STRUCK.milliseconds).then(() => {
        this.isStruck.value = false;
      });
    }
    batch(() => {
      this.frame.value = frame;
      this.shownLink.value = link;
      if (summary) this.summary.value = summary;
    });
  }
}
