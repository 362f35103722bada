import { signal } from "@preact/signals";
import type { Reading, ReservoirSettings, Trace, Wiring } from "../../pkg/phiscope";
import { textLab } from "../compute/workers";
import { LabSession } from "../lab/session";
import { Input } from "../session/input";
import { SettingsState } from "../settings/state";
import type { TextSource } from "../text/source";
import { sourceOf, TEXTS } from "../text/texts";
import { HEADLINES } from "./headlines";

/** A reservoir that reads a text, and what the user types to it. */
export class ReservoirSession extends LabSession<ReservoirSettings, TextSource> {
  readonly input = new Input(this.settings, TEXTS);
  readonly pictures = signal<{ trace: Trace | null; wiring: Wiring | null } | undefined>(undefined);
  readonly typed = signal("once upon a time there wa");
  readonly reading = signal<Reading | null>(null);

  protected readonly worker = textLab;

  constructor() {
    super(new SettingsState("reservoir"), HEADLINES);
    this.start();
  }

  type(text: string): void {
    this.typed.value = text;
    // If the worker has died, the next run says so.
    this.read().catch(() => {});
  }

  protected async driver(): Promise<TextSource> {
    return (await sourceOf(this.input)) as TextSource;
  }

  protected async fetchPictures(): Promise<void> {
    this.pictures.value = await this.worker.call((api) => api.pictures());
    await this.read();
  }

  protected dropPictures(): void {
    this.pictures.value = undefined;
    this.reading.value = null;
  }

  private async read(): Promise<void> {
    this.reading.value = await this.worker.call((api) => api.read(this.typed.value));
  }
}
