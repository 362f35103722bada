import { computed, signal } from "@preact/signals";
import type { Diagram, IitSettings, Unfolded } from "../../pkg/later";
import { laterWorker } from "../compute/workers";
import { Grace } from "../session/grace";
import { Input } from "../session/input";
import { Job } from "../session/job";
import { Session, type Shown } from "../session/session";
import { SettingsState } from "../settings/state";
import { spelled } from "./edits";
import { TABLES, WEIGHTS } from "./files";

/** Draws the network whenever the settings change, and then measures it. */
export class NetworkSession extends Session<IitSettings> {
  readonly input = new Input(this.settings, WEIGHTS);
  readonly table = new Input(this.settings, TABLES);
  readonly work = new Job(
    (signal) => this.measure(signal),
    () => this.discard(),
  );
  readonly shown = signal<(Shown & Unfolded) | undefined>(undefined);
  readonly result = computed(() => (this.isOld.value ? undefined : this.shown.value?.report));
  /** It outlasts a failure, so that an unreachable state or a wrong formula can be mended. */
  readonly diagram = signal<Diagram | undefined>(undefined);
  /** Only that of the network on screen, since it is drawn on it. */
  readonly analysis = computed(
    () => (this.result.value && this.shown.value?.analysis) || undefined,
  );
  /** The place of the distinction that is being looked at. */
  readonly pointed = signal<number | undefined>(undefined);

  private readonly worker = laterWorker("network");
  private readonly runs = new Grace();

  constructor() {
    super(new SettingsState("iit", "figure-1"));
    this.work.follow(this.settings.link, this.input.isMissing, this.table.isMissing);
  }

  override get inputs(): Input[] {
    return [this.input, this.table];
  }

  /** A file stays, and so takes the place of the first network. */
  override reset(): void {
    const kept = this.inputs.find(({ own }) => own.value)?.kept.value;
    this.settings.reset(kept && { ...kept, wires: "", state: "" });
  }

  /** Writes a changed network into the link. It is drawn at once, so that the next edit builds on it. */
  edit(changed: Diagram): void {
    this.diagram.value = changed;
    this.settings.change(spelled(changed, this.settings.values.value));
  }

  private async measure(signal: AbortSignal): Promise<void> {
    this.pointed.value = undefined;
    if (this.missing.length > 0) {
      this.diagram.value = undefined;
      return this.discard();
    }
    const [link, file] = [
      this.settings.link.value,
      (this.input.own.value ?? this.table.own.value)?.blob,
    ];
    const diagram = await this.worker.call((api) => api.draw(link, file));
    signal.throwIfAborted();
    this.diagram.value = diagram;
    if (this.result.value) return;
    await this.runs.run(signal, async (lenient) => {
      const unfolded = await this.work.showProgress(signal, (port) =>
        this.worker.run(lenient, (api) => api.unfold(link, file, port)),
      );
      if (this.lacksFigures()) this.shown.value = { ...unfolded, link };
    });
  }

  private discard(): void {
    this.shown.value = undefined;
  }
}
