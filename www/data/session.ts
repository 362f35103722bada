import { computed, signal } from "@preact/signals";
import type { Measurement, PhiSettings } from "../../pkg/later";
import { DownloadError, messageOf, quoted } from "../compute/errors";
import { laterWorker } from "../compute/workers";
import { Grace } from "../session/grace";
import { Input } from "../session/input";
import { Job } from "../session/job";
import { Session, type Shown } from "../session/session";
import { SettingsState } from "../settings/state";
import { TABLES } from "./tables";

/** Measures the data whenever the settings change, one run at a time. */
export class DataSession extends Session<PhiSettings> {
  readonly input = new Input(this.settings, TABLES);
  readonly work = new Job(
    (signal) => this.measure(signal),
    () => this.discard(),
  );
  readonly shown = signal<(Shown & Measurement) | undefined>(undefined);
  readonly result = computed(() => (this.isOld.value ? undefined : this.shown.value?.report));
  /** The present file's, even if its rows cannot be read. */
  readonly columns = computed(() => {
    const { key, names } = this.header.value;
    return key === this.input.own.value?.key ? names : [];
  });

  private readonly header = signal<{ key?: string; names: string[] }>({ names: [] });
  private readonly worker = laterWorker("data");
  private readonly runs = new Grace();

  constructor() {
    super(new SettingsState("phi"));
    this.work.follow(this.settings.link, this.input.isMissing);
  }

  private async measure(signal: AbortSignal): Promise<void> {
    if (this.input.isMissing.value) return this.discard();
    if (this.result.value) return;
    const [link, file, name] = [
      this.settings.link.value,
      this.input.own.value,
      this.input.name.value,
    ];
    const run = async (lenient: AbortSignal): Promise<void> => {
      if (file) {
        const names = await this.worker.call((api) => api.columns(link, file.blob));
        this.header.value = { key: file.key, names };
      }
      const measurement = await this.work.showProgress(signal, (port) =>
        this.worker.run(lenient, (api) => api.measure(link, file, port)),
      );
      if (this.lacksFigures()) this.shown.value = { ...measurement, link };
    };
    await this.runs.run(signal, run).catch((error: unknown) => {
      if (error instanceof DownloadError) throw error;
      throw new Error(`${quoted(name)} cannot be measured: ${messageOf(error)}`);
    });
  }

  private discard(): void {
    this.shown.value = undefined;
  }
}
