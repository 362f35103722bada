import { batch, computed, effect, signal } from "@preact/signals";
import * as Comlink from "comlink";
import {
  type Point,
  type Report,
  type ScoreboardSettings,
  scoreboardEntries,
  type Writing,
} from "../../pkg/phiscope";
import { isCancellation, messageOf } from "../compute/errors";
import { Newest } from "../compute/pause";
import { RemoteWorker } from "../compute/remote";
import type { SettingsState } from "../settings/state";
import { ownTextFor, sourceFor } from "../text/library";
import type { TextSource } from "../text/source";
import { bpcOf, isSlow, type Standing } from "./standing";

type Trainer = RemoteWorker<"trainer">;

/** As many as there are entries that take long. */
const MAX_WORKERS = 6;

/** Trains the entries, one to a worker at a time. A model stays in the worker that trained it. */
export class Session {
  readonly standings = signal<Standing[]>([]);
  readonly failure = signal<string | undefined>(undefined);
  readonly prompt = signal("Once upon a time there was ");
  readonly temperature = signal(0.8);
  /** All entries' reports as one, once the last is trained. */
  readonly report = computed(() => this.merged());

  private readonly workers: Trainer[] = Array.from(
    { length: Math.min(navigator.hardwareConcurrency, MAX_WORKERS) },
    () => new RemoteWorker("trainer"),
  );
  private readonly keepers = new Map<number, Trainer>();
  private readonly work = new Newest();
  /** The link that the standings are of, and the time that its changes took to train. */
  private readonly finished = signal<{ link: string; seconds: number } | undefined>(undefined);

  constructor(private readonly settings: SettingsState<ScoreboardSettings>) {}

  /** Follows the settings until the returned function is called. */
  start(): () => void {
    const ownText = computed(() => ownTextFor(this.settings.values.value));
    const stop = effect(() => {
      [this.settings.link.value, ownText.value];
      queueMicrotask(() => void this.restart());
    });
    return () => {
      stop();
      this.end();
    };
  }

  /** Keeps the models that the settings still ask for, and trains the rest. */
  async restart(): Promise<void> {
    const [signal, link, start] = [this.work.begin(), this.settings.link.value, performance.now()];
    const standings = scoreboardEntries(link).map((entry, place): Standing => {
      const old = this.standings.value[place];
      return old?.report && old.entry.link === entry.link ? old : { entry, place, curve: [] };
    });
    batch(() => {
      this.standings.value = standings;
      this.failure.value = this.finished.value = undefined;
    });

    // What takes a moment comes first, then the rest from the largest down.
    const waiting = standings.filter(({ report }) => !report);
    const queue = [...waiting.filter((one) => !isSlow(one)), ...waiting.filter(isSlow).reverse()];
    try {
      const text = await sourceFor(this.settings.values.value);
      const drain = async (worker: Trainer): Promise<void> => {
        for (let next = queue.shift(); next; next = queue.shift()) {
          await this.train(worker, link, next.place, text, signal);
        }
      };
      await Promise.all(this.workers.map(drain));
      signal.throwIfAborted();
      this.finished.value = { link, seconds: (performance.now() - start) / 1000 };
    } catch (error) {
      if (!signal.aborted) this.fail(error);
    }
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
      if (this.standings.value.includes(standing))
        this.fail("A worker stopped, and lost its models.");
    } catch (error) {
      if (!isCancellation(error)) this.fail(error);
    }
    return undefined;
  }

  private async train(
    worker: Trainer,
    link: string,
    place: number,
    text: TextSource,
    signal: AbortSignal,
  ): Promise<void> {
    signal.throwIfAborted();
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<Point>) => {
      const earlier = this.standings.value[place]?.curve.filter(({ step }) => step < data.step);
      if (!signal.aborted) this.update(place, { curve: [...(earlier ?? []), data] });
    };
    const cancel = (): void => void worker.call((api) => api.cancel()).catch(() => {});
    signal.addEventListener("abort", cancel);
    const report = await worker
      .call((api) => api.train(link, place, text, Comlink.transfer(port2, [port2])))
      .finally(() => {
        port1.close();
        signal.removeEventListener("abort", cancel);
      });
    signal.throwIfAborted();
    this.keepers.set(place, worker);
    // The port's last points may be behind the report, which has them all.
    const series = (name: string): number[] =>
      report.series[`${this.standings.value[place]?.entry.id}_${name}`] ?? [];
    const curve = series("step").map((step, at) => ({
      step,
      train_bpc: series("train_bpc")[at] as number,
      valid_bpc: series("valid_bpc")[at] as number,
    }));
    this.update(place, { report, curve });
  }

  private update(place: number, changes: Partial<Standing>): void {
    this.standings.value = this.standings.value.map((standing) =>
      standing.place === place ? { ...standing, ...changes } : standing,
    );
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

  private fail(error: unknown): void {
    this.end();
    batch(() => {
      this.failure.value = messageOf(error);
      this.standings.value = [];
      this.finished.value = undefined;
    });
  }

  private end(): void {
    this.work.cancel();
    for (const worker of this.workers) worker.stop();
  }
}
