import { computed, signal } from "@preact/signals";
import type { AgentSettings, Summary } from "../../pkg/later";
import { workerCount } from "../compute/remote";
import { laterWorker } from "../compute/workers";
import { sleep } from "../session/grace";
import { Job } from "../session/job";
import type { SettingsState } from "../settings/state";

/** Starting a worker a core is too dear to do at each twitch of a slider. */
const REST_MS = 300;
const MAX_KEPT_SUMMARIES = 12;

/** The runs of one link that have been gathered so far. */
interface Gathering {
  link: string;
  jobs: number;
  done: Set<number>;
}

/** When the settings ask for several seeds, trains them all unwatched, one worker a core. */
export class Seeds {
  readonly work = new Job(
    (signal) => this.trainAll(signal),
    () => this.discard(),
  );
  readonly wanted = computed(() => this.settings.values.value.seeds > 1);
  /** Of all the present settings' runs, once the last has ended. */
  readonly final = computed(() => this.finals.value.get(this.settings.link.value));
  /** Of those that have ended. */
  readonly summary = computed(() => {
    const partial = this.partial.value;
    const isPresent = partial?.link === this.settings.link.value;
    return this.final.value ?? (isPresent ? partial.summary : undefined);
  });

  /** By link, so that Back does not train them again. */
  private readonly finals = signal<ReadonlyMap<string, Summary>>(new Map());
  private readonly partial = signal<{ link: string; summary: Summary } | undefined>(undefined);
  private readonly gatherer = laterWorker("agent");
  private readonly trainers = Array.from({ length: workerCount() }, () => laterWorker("agent"));
  private gathering: Gathering | undefined;

  constructor(readonly settings: SettingsState<AgentSettings>) {
    this.work.follow(settings.link);
  }

  private async trainAll(signal: AbortSignal): Promise<void> {
    if (!this.wanted.value || this.final.value) return this.discard();
    const { link, jobs, done } = await this.gather(this.settings.link.value, signal);
    const queue = [...Array(jobs).keys()].filter((job) => !done.has(job));
    this.work.progress.value = done.size / jobs;
    const shifts = this.trainers.map(async (trainer) => {
      try {
        for (let job = queue.shift(); job !== undefined; job = queue.shift()) {
          const run = await trainer.run(signal, (api) => api.train(link, job));
          const summary = await this.gatherer.run(signal, (api) => api.add(job, run));
          this.partial.value = { link, summary };
          this.work.progress.value = done.add(job).size / jobs;
        }
      } finally {
        trainer.release();
      }
    });
    await Promise.all(shifts);
    const final = [link, this.summary.value as Summary] as const;
    this.finals.value = new Map([...this.finals.value, final].slice(-MAX_KEPT_SUMMARIES));
    this.discard();
  }

  /** After Stop, it goes on from the runs that had ended. */
  private async gather(link: string, signal: AbortSignal): Promise<Gathering> {
    if (this.gathering?.link === link) return this.gathering;
    this.discard();
    await sleep(REST_MS);
    const jobs = await this.gatherer.run(signal, (api) => api.gather(link));
    this.gathering = { link, jobs, done: new Set() };
    return this.gathering;
  }

  private discard(): void {
    this.gatherer.release();
    this.gathering = this.partial.value = undefined;
  }
}
