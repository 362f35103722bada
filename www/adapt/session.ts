import { batch, computed, effect, signal } from "@preact/signals";
import type { AdaptSettings, Scene } from "../../pkg/later";
import { messageOf } from "../compute/errors";
import { laterWorker } from "../compute/workers";
import { Input } from "../session/input";
import { Job } from "../session/job";
import { Session, type Shown } from "../session/session";
import { SettingsState } from "../settings/state";
import { prefersStillness } from "../ui/theme";
import { AGENTS, PRACTISED, practisedFile } from "./agents";

/** In steps a second. */
export const PACES = [1, 2, 4, 8, 16, 60];
const USUAL_PACE = 4;

/** Frozen agents. They are watched step by step, while their examination gives the result. */
export class AdaptSession extends Session<AdaptSettings> {
  readonly input = new Input(this.settings, AGENTS);
  readonly work = new Job(
    (signal) => this.prepare(signal),
    () => this.discard(),
  );
  readonly shown = signal<Shown | undefined>(undefined);
  readonly result = computed(() => (this.isOld.value ? undefined : this.shown.value?.report));

  /** Every step so far of the present settings' show. */
  readonly scenes = signal<Scene[]>([]);
  readonly playing = signal(!prefersStillness.value);
  readonly pace = signal(USUAL_PACE);
  /** The show waits while its view is closed. */
  readonly isWatched = signal(false);
  readonly isReady = computed(() => this.opened.value === this.settings.link.value);
  readonly hasEnded = computed(() => this.scenes.value.length >= this.settings.values.value.watch);

  /** The link that the worker's show replays. */
  private readonly opened = signal<string | undefined>(undefined);
  private readonly worker = laterWorker("adapt");
  /** Counts the shows, so that a step of an earlier one is dropped. */
  private shows = 0;
  private isStepping = false;

  constructor() {
    super(new SettingsState("adapt", "demo"));
    this.work.follow(this.settings.link, this.input.isMissing);
    effect(() => {
      const plays = this.playing.value && this.isWatched.value && this.isReady.value;
      if (!plays || this.hasEnded.value) return;
      const timer = setInterval(() => void this.step(), 1000 / this.pace.value);
      return () => clearInterval(timer);
    });
  }

  async step(): Promise<void> {
    if (this.isStepping || !this.isReady.value) return;
    const show = this.shows;
    this.isStepping = true;
    try {
      const scene = await this.worker.call((api) => api.step());
      if (scene && show === this.shows) this.scenes.value = [...this.scenes.value, scene];
    } catch (error) {
      if (show === this.shows) this.work.fail(error);
    }
    this.isStepping = false;
  }

  restart(): void {
    this.opened.value = undefined;
    this.playing.value = true;
    this.work.resume();
  }

  /** `mishap` is an event without its time, such as `dead-up`. A paused show takes one step, so that it is seen. */
  async intervene(mishap: string): Promise<void> {
    const show = this.shows;
    try {
      const events = await this.worker.call((api) => api.intervene(mishap));
      if (show !== this.shows) return;
      // The new link replays the show under way, so there is no need to start again.
      batch(() => {
        this.opened.value = this.settings.with({ events }).link;
        this.settings.change({ events });
      });
      if (!this.playing.value) await this.step();
    } catch (error) {
      if (show === this.shows)
        this.settings.refuse([{ text: `That was not done, since ${messageOf(error)}.` }]);
    }
  }

  /** Reset goes back to the agents that are at hand, and not to more practice. */
  override reset(): void {
    this.settings.reset(this.input.own.value ? this.input.kept.value : {});
  }

  private async prepare(signal: AbortSignal): Promise<void> {
    if (this.input.isMissing.value) return this.discard();
    const link = this.settings.link.value;
    if (!this.isReady.value) {
      this.closeShow();
      const isShipped = this.input.builtIn.value?.name === PRACTISED;
      const file = isShipped ? await practisedFile() : this.input.own.value?.blob;
      await this.work.showProgress(signal, (port) =>
        this.worker.run(signal, (api) => api.open(link, file, port)),
      );
      this.opened.value = link;
      await this.step();
    }
    if (this.result.value) return;
    const report = await this.work.showProgress(signal, (port) =>
      this.worker.run(signal, (api) => api.examine(link, port)),
    );
    this.shown.value = { report, link };
  }

  private closeShow(): void {
    this.shows += 1;
    this.opened.value = undefined;
    this.scenes.value = [];
  }

  private discard(): void {
    this.closeShow();
    this.shown.value = undefined;
  }
}
