import { batch, computed, signal } from "@preact/signals";
import type { Reading, Report, ReservoirSettings, Trace, Wiring } from "../../pkg/phiscope";
import { listening } from "../compute/remote";
import { coreWorker } from "../compute/workers";
import { Grace, sleep } from "../session/grace";
import { Input } from "../session/input";
import { Job } from "../session/job";
import { Session, type Shown } from "../session/session";
import { SettingsState } from "../settings/state";
import type { TextSource } from "../text/source";
import { sourceOf, TEXTS } from "../text/texts";
import { type Curve, curveAlong, withCurve } from "./curve";
import type { Purpose } from "./lab.worker";

const MAX_KEPT_REPORTS = 200;

/** The view's work, most urgent first: an estimate, the settled run, then a curve's points. */
export class ReservoirSession extends Session<ReservoirSettings> {
  readonly input = new Input(this.settings, TEXTS);
  readonly work = new Job(
    (signal) => this.measure(signal),
    () => this.discard(),
  );
  readonly shown = signal<Shown | undefined>(undefined);
  readonly result = computed(() => (this.caveat.value ? undefined : this.shown.value?.report));
  /** Settled results by link. */
  readonly reports = signal<ReadonlyMap<string, Report>>(new Map());
  readonly curve = signal<Curve | undefined>(undefined);
  readonly pictures = signal<{ trace: Trace | null; wiring: Wiring | null } | undefined>(undefined);
  readonly typed = signal("once upon a time there wa");
  readonly reading = signal<Reading | null>(null);

  private readonly worker = coreWorker("lab");
  private readonly estimates = new Grace();
  /** The link whose settled run the worker holds, unless another run has been begun since. */
  private held: string | undefined;

  constructor() {
    super(new SettingsState("reservoir"));
    this.work.follow(this.settings.link, this.input.isMissing);
  }

  type(text: string): void {
    this.typed.value = text;
    // If the worker has died, the next run says so.
    this.read().catch(() => {});
  }

  protected override resultWithCurves(): Report | undefined {
    const [report, curve] = [this.result.value, this.curve.value];
    return report && curve && withCurve(report, curve, this.reports.value);
  }

  private async measure(signal: AbortSignal): Promise<void> {
    const link = this.settings.link.value;
    // Checking a curve's links takes some milliseconds, which the estimate need not wait for.
    const planned = sleep(0).then(() => this.planCurve());
    if (this.input.isMissing.value) this.discard();
    const text = await sourceOf(this.input);
    if (!text) return;
    if (this.held !== link) {
      await this.estimates.run(signal, (lenient) => this.run(lenient, link, text, "estimate"));
      await Promise.all([this.run(signal, link, text, "settled"), this.redraw(link)]);
      await this.redraw(link);
    }
    const { points } = await planned;
    for (const [done, point] of points.entries()) {
      signal.throwIfAborted();
      this.work.progress.value = done / points.length;
      if (!this.reports.value.has(point.link)) await this.run(signal, point.link, text, "curve");
    }
  }

  /** The curve runs along the slider that was moved last. */
  private planCurve(): Curve {
    const { rows, touched } = this.settings;
    const slider = rows.find(({ name, stops }) => name === touched.value && stops.length > 0);
    const row = slider ?? this.curve.value?.row ?? this.settings.row("quadratic-gain");
    this.curve.value = curveAlong(row, this.settings);
    return this.curve.value;
  }

  private async run(
    signal: AbortSignal,
    link: string,
    text: TextSource,
    purpose: Purpose,
  ): Promise<void> {
    if (purpose !== "curve") this.held = undefined;
    const { progress } = this.work;
    const hear = (share: number): void => {
      if (purpose !== "settled" || signal.aborted) return;
      progress.value = Math.max(share, progress.value ?? 0);
    };
    const report = await listening(hear, (port) =>
      this.worker.run(signal, (api) => api.run(link, text, purpose, port)),
    );
    if (purpose === "settled") this.held = link;
    batch(() => {
      const isEstimate = purpose === "estimate";
      if (purpose !== "curve" && this.lacksFigures())
        this.shown.value = { report, link, isEstimate };
      if (isEstimate) return;
      this.reports.value = new Map(
        [...this.reports.value, [link, report] as const].slice(-MAX_KEPT_REPORTS),
      );
    });
  }

  private async redraw(link: string): Promise<void> {
    if (this.shown.value?.link !== link) return;
    this.pictures.value = await this.worker.call((api) => api.pictures());
    await this.read();
  }

  private async read(): Promise<void> {
    this.reading.value = await this.worker.call((api) => api.read(this.typed.value));
  }

  private discard(): void {
    this.worker.release();
    this.held = this.shown.value = this.pictures.value = undefined;
    this.reading.value = null;
  }
}
