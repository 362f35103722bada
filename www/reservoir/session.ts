import { batch, computed, effect, signal } from "@preact/signals";
import * as Comlink from "comlink";
import type {
  Reading,
  Report,
  ReservoirSettings,
  Setting,
  Trace,
  Wiring,
} from "../../pkg/phiscope";
import { isCancellation, messageOf } from "../compute/errors";
import { Newest } from "../compute/pause";
import { RemoteWorker } from "../compute/remote";
import type { SettingsState } from "../settings/state";
import { ownTextFor, sourceFor } from "../text/library";
import type { TextSource } from "../text/source";
import { type Curve, curveAlong } from "./curve";
import type { Purpose } from "./lab.worker";

/** An estimate younger than this may finish, or a steady drag would never show one. */
const ESTIMATE_GRACE_MS = 150;
const MAX_KEPT_REPORTS = 200;

/** The view's work, most urgent first: an estimate, the settled run, then a curve's points. */
export class Session {
  /** The newest result, which may be an estimate or belong to earlier settings. */
  readonly shown = signal<{ report: Report; link: string; purpose: Purpose } | undefined>(
    undefined,
  );
  /** The final result of the present settings. */
  readonly settled = computed(() => {
    const shown = this.shown.value;
    return shown?.purpose === "settled" && shown.link === this.settings.link.value
      ? shown.report
      : undefined;
  });
  readonly progress = signal(0);
  readonly failure = signal<string | undefined>(undefined);
  /** Settled results by link. */
  readonly reports = signal<ReadonlyMap<string, Report>>(new Map());
  readonly curve = signal<Curve | undefined>(undefined);
  readonly pictures = signal<{ trace: Trace | null; wiring: Wiring | null } | undefined>(undefined);
  readonly typed = signal("once upon a time there wa");
  readonly reading = signal<Reading | null>(null);

  private readonly worker = new RemoteWorker("lab");
  private readonly work = new Newest();
  /** Resolves when the latest estimate is done or has had its time. */
  private grace: Promise<unknown> = Promise.resolve();

  constructor(private readonly settings: SettingsState<ReservoirSettings>) {}

  /** Follows the settings until the returned function is called. */
  start(): () => void {
    const { link, values } = this.settings;
    const ownText = computed(() => ownTextFor(values.value));
    const stop = effect(() => {
      // A text that was missing may arrive with no change of link.
      link.value;
      ownText.value;
      queueMicrotask(() => void this.restart());
    });
    return () => {
      stop();
      this.work.cancel();
      this.worker.stop();
    };
  }

  async restart(): Promise<void> {
    const signal = this.work.begin();
    const link = this.settings.link.value;
    const curve = curveAlong(this.draggedRow(), this.settings);
    batch(() => {
      this.curve.value = curve;
      this.failure.value = undefined;
      this.progress.value = 0;
    });
    try {
      const [text] = await Promise.all([sourceFor(this.settings.values.value), this.grace]);
      const run = (link: string, purpose: Purpose): Promise<Report> => {
        signal.throwIfAborted();
        return this.run(link, text, purpose);
      };
      signal.throwIfAborted();
      const estimate = run(link, "estimate");
      const timeUp = new Promise((resolve) => setTimeout(resolve, ESTIMATE_GRACE_MS));
      this.grace = Promise.race([estimate.catch(() => {}), timeUp]);
      await estimate;
      await Promise.all([run(link, "settled"), this.redraw()]);
      await this.redraw();
      for (const point of curve.points) {
        if (!this.reports.value.has(point.link)) await run(point.link, "curve");
      }
    } catch (error) {
      if (signal.aborted || isCancellation(error)) return;
      this.work.cancel();
      this.worker.stop();
      batch(() => {
        this.failure.value = messageOf(error);
        this.shown.value = this.pictures.value = undefined;
        this.reading.value = null;
      });
    }
  }

  type(text: string): void {
    this.typed.value = text;
    // If the worker has died, the next run says so.
    this.read().catch(() => {});
  }

  private draggedRow(): Setting {
    const { rows, touched } = this.settings;
    const slider = rows.find(({ name, stops }) => name === touched.value && stops.length > 0);
    return slider ?? this.curve.value?.row ?? this.settings.row("quadratic-gain");
  }

  private async run(link: string, text: TextSource, purpose: Purpose): Promise<Report> {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }: MessageEvent<number>) => {
      if (purpose === "settled") this.progress.value = Math.max(data, this.progress.value);
    };
    const report = await this.worker
      .call((api) => api.run(link, text, purpose, Comlink.transfer(port2, [port2])))
      .finally(() => port1.close());
    batch(() => {
      if (purpose !== "curve") this.shown.value = { report, link, purpose };
      if (purpose !== "estimate") {
        this.reports.value = new Map(
          [...this.reports.value, [link, report] as const].slice(-MAX_KEPT_REPORTS),
        );
      }
    });
    return report;
  }

  private async redraw(): Promise<void> {
    this.pictures.value = await this.worker.call((api) => api.pictures());
    await this.read();
  }

  private async read(): Promise<void> {
    this.reading.value = await this.worker.call((api) => api.read(this.typed.value));
  }
}
