import { computed, signal } from "@preact/signals";
import {
  type Point,
  type Report,
  type ScoreboardSettings,
  scoreboardEntries,
  type Writing,
} from "../../pkg/phiscope";
import { listening, workerCount } from "../compute/remote";
import { coreWorker } from "../compute/workers";
import { Input } from "../session/input";
import { Job } from "../session/job";
import { Session, type Shown } from "../session/session";
import { SettingsState } from "../settings/state";
import type { TextSource } from "../text/source";
import { sourceOf, TEXTS } from "../text/texts";
import { anyReport, bpcOf, isSlow, type Standing, shareDone } from "./standing";

type Trainer = ReturnType<typeof coreWorker<"trainer">>;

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
  /** All entries' reports as one, once the last is trained. */
  readonly result = computed(() => this.merged());
  readonly shown = computed((): Shown | undefined => {
    const report = this.result.value ?? anyReport(this.standings.value);
    return report && { report, link: this.settings.link.value };
  });

  readonly prompt = signal("Once upon a time there was ");
  readonly temperature = signal(0.8);
  /** How often the user has asked the models to write again. */
  readonly draws = signal(0);
  readonly showsAll = signal(false);

  private readonly workers: Trainer[] = Array.from(
    { length: Math.min(workerCount(), MAX_TRAINERS) },
    () => coreWorker("trainer"),
  );
  private readonly keepers = new Map<number, Trainer>();
  /** The link that the standings are of, and the time that its changes took to train. */
  private readonly finished = signal<{ link: string; seconds: number } | undefined>(undefined);

  constructor() {
    super(new SettingsState("scoreboard"));
    this.work.follow(this.settings.link, this.input.isMissing);
  }

  /** What an entry's model makes of a prompt. There is nothing until it has one. */
  async write(
    standing: Standing,
    ...request: [prompt: string, temperature: number, seed: number]
  ): Promise<Writing | undefined> {
    const keeper = this.keepers.get(standing.place);
    if (!keeper || !standing.report || bpcOf(standing) === undefined) return undefined;
    try {
      const writing = await keeper.call((api) => api.write(standing.place, ...request));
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
    this.finished.value = undefined;
    this.show(
      scoreboardEntries(link).map((entry, place): Standing => {
        const old = this.standings.value[place];
        return old?.report && old.entry.link === entry.link ? old : { entry, place, curve: [] };
      }),
    );

    // What takes a moment comes first, then the rest from the largest down.
    const waiting = this.standings.value.filter(({ report }) => !report);
    const queue = [...waiting.filter((one) => !isSlow(one)), ...waiting.filter(isSlow).reverse()];
    const text = await sourceOf(this.input);
    if (!text) return;
    const drain = async (worker: Trainer): Promise<void> => {
      for (let next = queue.shift(); next; next = queue.shift()) {
        await this.train(worker, link, next, text, signal);
      }
    };
    await Promise.all(this.workers.map(drain));
    signal.throwIfAborted();
    this.finished.value = { link, seconds: (performance.now() - start) / 1000 };
  }

  private async train(
    worker: Trainer,
    link: string,
    { place, entry }: Standing,
    text: TextSource,
    signal: AbortSignal,
  ): Promise<void> {
    const hear = (point: Point): void => {
      const earlier = this.standings.value[place]?.curve.filter(({ step }) => step < point.step);
      if (!signal.aborted) this.update(place, { curve: [...(earlier ?? []), point] });
    };
    const report = await listening(hear, (port) =>
      worker.run(signal, (api) => api.train(link, place, text, port)),
    );
    this.keepers.set(place, worker);
    // The port's last points may be behind the report, which has them all.
    const series = (name: string): number[] => report.series[`${entry.id}_${name}`] ?? [];
    const curve = series("step").map((step, at) => ({
      step,
      train_bpc: series("train_bpc")[at] as number,
      valid_bpc: series("valid_bpc")[at] as number,
    }));
    this.update(place, { report, curve });
  }

  private update(place: number, changes: Partial<Standing>): void {
    this.show(
      this.standings.value.map((one) => (one.place === place ? { ...one, ...changes } : one)),
    );
  }

  private show(standings: Standing[]): void {
    this.standings.value = standings;
    this.work.progress.value = shareDone(standings, this.settings.values.value);
  }

  private merged(): Report | undefined {
    const finished = this.finished.value;
    const parts = this.standings.value.flatMap(({ report }) => report ?? []);
    if (finished?.link !== this.settings.link.value || !parts[0]) return undefined;
    const notes = new Map(parts.flatMap(({ notes }) => notes).map((note) => [note.text, note]));
    return {
      ...parts[0],
      // A part may be from before the last change of settings, but never of the text.
      settings: {
        ...this.settings.values.value,
        "corpus-hash": parts[0].settings["corpus-hash"] ?? "",
      },
      seconds: finished.seconds,
      metrics: Object.assign({}, ...parts.map(({ metrics }) => metrics)),
      series: Object.assign({}, ...parts.map(({ series }) => series)),
      notes: [...notes.values()],
    };
  }

  private discard(): void {
    for (const worker of this.workers) worker.release();
    this.standings.value = [];
    this.finished.value = undefined;
  }
}
