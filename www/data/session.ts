import { batch, computed, effect, signal } from "@preact/signals";
import type { Measurement } from "../../pkg/later";
import type { PhiSettings } from "../../pkg/phiscope";
import { isCancellation, messageOf } from "../compute/errors";
import { RemoteWorker } from "../compute/remote";
import type { SettingsState } from "../settings/state";

export const PAIR = "pair";
/** As much of a file's hash as a link carries. */
const KEY_LENGTH = 16;
/** A stale run older than this is ended with its worker, which must then read the file again. */
const PATIENCE_MS = 1500;
/** Settings that mean nothing for another file. */
const OF_ONE_FILE = [
  ...["columns", "time-column", "trial-column", "condition-column", "partition", "header"],
  ...["skip-rows", "decimal", "gaps", "lag-time", "time-step", "window", "window-step"],
];

/** The user's files by key. They stay in this tab, and outlast the view. */
const files = signal<ReadonlyMap<string, File>>(new Map());

/** Measures the data whenever the settings change, one run at a time. */
export class Session {
  readonly shown = signal<(Measurement & { link: string }) | undefined>(undefined);
  /** The result of the present settings. */
  readonly settled = computed(() =>
    this.shown.value?.link === this.settings.link.value ? this.shown.value.report : undefined,
  );
  readonly failure = signal<string | undefined>(undefined);
  /** The present file's, even if its rows cannot be read. */
  readonly columns = signal<string[]>([]);
  readonly isPair = computed(() => {
    const values = this.settings.values.value;
    return values.data === PAIR && !values["data-hash"];
  });
  private readonly file = computed(() =>
    files.value.get(this.settings.values.value["data-hash"].slice(0, KEY_LENGTH)),
  );

  private readonly worker = new RemoteWorker("data");
  private isBusy = false;
  private isStale = false;
  private deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly settings: SettingsState<PhiSettings>) {}

  /** Follows the settings until the returned function is called. */
  start(): () => void {
    const stop = effect(() => {
      [this.settings.link.value, this.file.value];
      queueMicrotask(() => void this.restart());
    });
    return () => {
      stop();
      this.isStale = false;
      this.worker.stop();
    };
  }

  async restart(): Promise<void> {
    this.isStale = true;
    if (this.isBusy) {
      this.deadline ??= setTimeout(() => this.worker.stop(), PATIENCE_MS);
      return;
    }
    this.isBusy = true;
    while (this.isStale) {
      this.isStale = false;
      await this.measure();
      clearTimeout(this.deadline);
      this.deadline = undefined;
    }
    this.isBusy = false;
  }

  /** Turns to a file. If the link was made with it, its settings are kept. */
  async open(file: File): Promise<void> {
    const hasher = new RemoteWorker("data");
    try {
      const key = (await hasher.call((api) => api.hash(file))).slice(0, KEY_LENGTH);
      const isWanted = this.settings.values.value["data-hash"].startsWith(key);
      batch(() => {
        files.value = new Map([...files.value, [key, file]]);
        if (!isWanted) this.turnTo(file.name, key);
      });
    } catch (error) {
      this.settings.problems.value = [refusal(file.name, error)];
    } finally {
      hasher.stop();
    }
  }

  turnTo(data: string, key = ""): void {
    const stale = this.settings.rows.filter(({ name }) => OF_ONE_FILE.includes(name));
    const defaults = Object.fromEntries(stale.map((row) => [row.name, row.default]));
    this.shown.value = undefined;
    this.settings.change({ ...defaults, data, "data-hash": key });
  }

  private async measure(): Promise<void> {
    const [link, file] = [this.settings.link.value, this.file.value];
    const name = this.settings.values.value.data;
    this.failure.value = undefined;
    try {
      if (!file && !this.isPair.value) {
        this.columns.value = [];
        throw new Error("it is not here, since a link never carries data. Open that file.");
      }
      this.columns.value = file ? await this.worker.call((api) => api.columns(link, file)) : [];
      this.shown.value = { ...(await this.worker.call((api) => api.measure(link, file))), link };
    } catch (error) {
      if (this.isStale || isCancellation(error)) return;
      batch(() => {
        this.failure.value = refusal(name, error);
        this.shown.value = undefined;
      });
    }
  }
}

function refusal(name: string, error: unknown): string {
  return `“${name.slice(0, 60)}” cannot be measured: ${messageOf(error)}`;
}
