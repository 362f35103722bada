import { computed, signal } from "@preact/signals";
import {
  type Point,
  type ScoreboardSettings,
  scoreboardEntries,
  type Writing,
} from "../../pkg/phiscope";
import { listening, workerCount } from "../compute/remote";
import { trainerWorker } from "../compute/workers";
import { Input } from "../session/input";
import { Job } from "../session/job";
import { Session, type Shown } from "../session/session";
import { SettingsState } from "../settings/state";
import type { TextSource } from "../text/source";
import { sourceOf, TEXTS } from "../text/texts";
import { bpcOf, isSlow, type Standing, shareDone } from "./standing";

type Trainer = ReturnType<typeof trainerWorker>;

/** As many as there are entries that take long. */
const MAX_TRAINERS = 6;

/** Trains the entries, one to a worker at a time. A model stays in the worker that trained it. */
export class ScoreboardSession extends Session<ScoreboardSettings> {
  readonly input = new Input(this.settings, TEXTS);
  readonly work = new Job(
    (signal) => this.trainAll(signal),
    () => this.discard(),
  );
  /** Always those of the present settings. */
  readonly standings = signal<Standing[]>([]);
  readonly pinnedStandings = signal<Standing[]>([]);
  readonly shown = computed(() => {
    const reported = this.reported.value;
    return reported?.link === this.settings.link.value ? reported : undefined;
  });
  readonly result = computed(() =>
    this.shown.value?.isFinal ? this.shown.value.report : undefined,
  );

  readonly prompt = signal("Once upon a time there was ");
  readonly temperature = signal(0.8);
  /** How often the user has asked the models to write again. */
  readonly draws = signal(0);
  readonly showsAll = signal(false);

  private readonly workers: Trainer[] = Array.from(
    { length: Math.min(workerCount(), MAX_TRAINERS) },
    trainerWorker,
  );
  private readonly keepers = new Map<string, Trainer>();
  /** Until the last entry is trained, the report tells only of the text. */
  private readonly reported = signal<(Shown & { isFinal: boolean }) | undefined>(undefined);

  constructor() {
    super(new SettingsState("scoreboard"));
    this.work.follow(this.settings.link, this.input.isMissing);
  }

  override togglePin(): void {
    super.togglePin();
    this.pinnedStandings.value = this.pinned.value ? this.standings.value : [];
  }

  /** What an entry's model makes of a prompt. There is nothing until it has one. */
  async write(
    standing: Standing,
    ...request: [prompt: string, temperature: number, seed: number]
  ): Promise<Writing | undefined> {
    const keeper = this.keepers.get(standing.entry.id);
    if (!keeper || !standing.trained || bpcOf(standing) === undefined) return undefined;
    try {
      const writing = await keeper.call((api) => api.write(standing.entry.id, ...request));
      if (writing) return writing;
      throw new Error("A worker stopped, and lost its models.");
    } catch (error) {
      if (this.standings.value.includes(standing)) this.work.fail(error);
      return undefined;
    }
  }

  /** Keeps the models that the settings still ask for, and trains the rest. */
  private async trainAll(signal: AbortSignal): Promise<void> {
    if (this.input.isMissing.value) return this.discard();
    const [link, start] = [this.settings.link.value, performance.now()];
    this.reported.value = undefined;
    this.show(
      scoreboardEntries(link).map((entry): Standing => {
        const old = this.standings.value.find((old) => old.entry.id === entry.id);
        return old?.trained && old.entry.link === entry.link ? old : { entry, curve: [] };
      }),
    );

    // What takes a moment comes first, then the rest from the largest down.
    const waiting = this.standings.value.filter(({ trained }) => !trained);
    const queue = [...waiting.filter((one) => !isSlow(one)), ...waiting.filter(isSlow).reverse()];
    const text = await sourceOf(this.input);
    if (!text) return;
    const drain = async (worker: Trainer): Promise<void> => {
      for (let next = queue.shift(); next; next = queue.shift()) {
        await this.train(worker, link, next.entry.id, text, signal);
      }
    };
    const report = async (isFinal: boolean): Promise<void> => {
      const all = isFinal ? this.standings.value.flatMap(({ trained }) => trained ?? []) : [];
      const seconds = (performance.now() - start) / 1000;
      const reporter = this.workers[0] as Trainer;
      const report = await reporter.run(signal, (api) => api.report(link, text, all, seconds));
      this.reported.value = { report, link, isFinal };
    };
    await Promise.all([report(false), ...this.workers.map(drain)]);
    await report(true);
  }

  private async train(
    worker: Trainer,
    link: string,
    id: string,
    text: TextSource,
    signal: AbortSignal,
  ): Promise<void> {
    const hear = (point: Point): void => {
      if (signal.aborted) return;
      this.update(id, ({ curve }) => ({
        curve: [...curve.filter(({ step }) => step < point.step), point],
      }));
    };
    const trained = await listening(hear, (port) =>
      worker.run(signal, (api) => api.train(link, id, text, port)),
    );
    this.keepers.set(id, worker);
    // The port's last points may be behind the result, which has them all.
    this.update(id, () => ({ trained, curve: trained.curve }));
  }

  private update(id: string, changes: (old: Standing) => Partial<Standing>): void {
    this.show(
      this.standings.value.map((one) => (one.entry.id === id ? { ...one, ...changes(one) } : one)),
    );
  }

  private show(standings: Standing[]): void {
    this.standings.value = standings;
    this.work.progress.value = shareDone(standings, this.settings.values.value);
  }

  private discard(): void {
    for (const worker of this.workers) worker.release();
    this.standings.value = [];
    this.reported.value = undefined;
  }
}
