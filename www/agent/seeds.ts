import { batch, computed, effect, signal } from "@preact/signals";
import type { AgentSettings, Summary } from "../../pkg/later";
import { isCancellation, messageOf } from "../compute/errors";
import { Newest } from "../compute/pause";
import { WORKERS } from "../compute/pool";
import { RemoteWorker } from "../compute/remote";
import type { SettingsState } from "../settings/state";

/** A run is stopped by ending its worker, which is too dear to do at each twitch of a slider. */
const REST_MS = 300;

/** When the settings ask for several seeds, trains them all unwatched, one worker a core. */
export class Seeds {
  /** Of the present settings' runs that have ended. */
  readonly summary = signal<Summary | undefined>(undefined);
  readonly progress = signal(0);
  readonly failure = signal<string | undefined>(undefined);
  readonly wanted = computed(() => this.settings.values.value.seeds > 1);
  readonly result = computed(() =>
    this.progress.value === 1 ? this.summary.value?.report : undefined,
  );

  private readonly gatherer = new RemoteWorker("agent");
  private readonly trainers = Array.from({ length: WORKERS }, () => new RemoteWorker("agent"));
  private readonly work = new Newest();

  constructor(readonly settings: SettingsState<AgentSettings>) {}

  /** Follows the settings until the returned function is called. */
  start(): () => void {
    return effect(() => {
      this.settings.link.value;
      const rest = this.wanted.value ? setTimeout(() => void this.run(), REST_MS) : undefined;
      return () => {
        clearTimeout(rest);
        this.clear();
      };
    });
  }

  async run(): Promise<void> {
    this.clear();
    const [signal, link] = [this.work.begin(), this.settings.link.value];
    try {
      const jobs = await this.gatherer.call((api) => api.gather(link));
      let [started, ended] = [0, 0];
      const shifts = this.trainers.map(async (trainer) => {
        while (started < jobs && !signal.aborted) {
          const job = started++;
          const run = await trainer.call((api) => api.train(link, job));
          const summary = await this.gatherer.call((api) => api.add(job, run));
          batch(() => {
            this.summary.value = summary;
            this.progress.value = ++ended / jobs;
          });
        }
      });
      await Promise.all(shifts);
      this.stopWorkers();
    } catch (error) {
      if (signal.aborted || isCancellation(error)) return;
      this.clear();
      this.failure.value = messageOf(error);
    }
  }

  private clear(): void {
    this.stopWorkers();
    batch(() => {
      this.summary.value = this.failure.value = undefined;
      this.progress.value = 0;
    });
  }

  private stopWorkers(): void {
    this.work.cancel();
    for (const worker of [this.gatherer, ...this.trainers]) worker.stop();
  }
}
