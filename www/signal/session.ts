import { signal } from "@preact/signals";
import type { Drawing, ForecastSettings, Wiring } from "../../pkg/signal";
import { signalWorker } from "../compute/workers";
import { LabSession } from "../lab/session";
import { Input } from "../session/input";
import { SettingsState } from "../settings/state";
import { HEADLINES } from "./headlines";
import { SIGNALS } from "./signals";

/** A reservoir that forecasts a signal. What drives it is the user's table, if there is one. */
export class SignalSession extends LabSession<ForecastSettings, Blob | undefined> {
  readonly input = new Input(this.settings, SIGNALS);
  readonly pictures = signal<{ drawing: Drawing | null; wiring: Wiring | null } | undefined>(
    undefined,
  );

  protected readonly worker = signalWorker("lab");

  constructor() {
    super(new SettingsState("forecast"), HEADLINES);
    this.start();
  }

  /** The forecasts of the run on show, as CSV. */
  predictions(): Promise<string | undefined> {
    return this.worker.call((api) => api.predictions());
  }

  protected async driver(): Promise<Blob | undefined> {
    return this.input.own.value?.blob;
  }

  protected async fetchPictures(): Promise<void> {
    this.pictures.value = await this.worker.call((api) => api.pictures());
  }

  protected dropPictures(): void {
    this.pictures.value = undefined;
  }
}
