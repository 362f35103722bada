import { batch, computed, signal } from "@preact/signals";
import type { Purpose, Report } from "../../pkg/phiscope";
import { type RemoteWorker, workerCount } from "../compute/remote";
import { Grace, sleep } from "../session/grace";
import { Input } from "../session/input";
import { Job } from "../session/job";
import { Session, type Shown } from "../session/session";
import type { SettingsState } from "../settings/state";
import { type Curve, curveAlong, withCurve } from "./curve";
import type { Plotted } from "./headlines";
import {
  changeAt,
  emptyGrid,
  type Grid,
  type MapChoice,
  unmeasured,
  withCells,
  withMap,
} from "./map";
import type { Feed, LabRole } from "./role";
import { matrixOf, WIRINGS } from "./wirings";

const MAX_KEPT_REPORTS = 200;
/** So many of a map's cells at a time keep each worker busy. */
const CELLS_A_WORKER = 4;

/**
 * A reservoir that is being explored, on a text or on a signal. Its work, most urgent first, is an
 * estimate, the settled run, the map's cells, and then a curve's points.
 */
export abstract class LabSession<Values = unknown, Driver = unknown> extends Session<Values> {
  abstract override readonly input: Input;
  readonly wiring = new Input(this.settings, WIRINGS);
  readonly work = new Job(
    (signal) => this.measure(signal),
    () => this.discard(),
  );
  readonly shown = signal<Shown | undefined>(undefined);
  readonly result = computed(() => (this.caveat.value ? undefined : this.shown.value?.report));
  /** Settled results by link. */
  readonly reports = signal<ReadonlyMap<string, Report>>(new Map());
  readonly curve = signal<Curve | undefined>(undefined);
  /** The map of the present settings, and the last one that had anything to show. */
  readonly grid = signal<Grid | undefined>(undefined);
  readonly shownGrid = signal<Grid | undefined>(undefined);

  protected abstract readonly worker: RemoteWorker<LabRole<Driver>>;
  private mapped: MapChoice = {
    metric: "causal_percent",
    measure: "causal",
    x: "rho",
    y: "input-scale",
  };
  private readonly estimates = new Grace();
  /** The link whose settled run the worker holds, unless another run has been begun since. */
  private held: string | undefined;

  constructor(
    settings: SettingsState<Values>,
    readonly headlines: Plotted[],
  ) {
    super(settings);
  }

  override get inputs(): Input[] {
    return [this.input, this.wiring];
  }

  /** Changes what the map shows. */
  remap(changes: Partial<MapChoice>): void {
    this.mapped = { ...this.mapped, ...changes };
    this.work.resume();
  }

  /** What drives the reservoir, as its worker needs it. It is asked for only if it is here. */
  protected abstract driver(): Promise<Driver>;

  /** Fetches the pictures of the run that the worker holds. */
  protected abstract fetchPictures(): Promise<void>;

  protected abstract dropPictures(): void;

  /** To be called once the subclass has its own fields. */
  protected start(): void {
    this.work.follow(this.settings.link, ...this.inputs.map(({ isMissing }) => isMissing));
  }

  protected override resultWithCurves(): Report | undefined {
    const [report, curve, grid] = [this.result.value, this.curve.value, this.grid.value];
    if (!report || !curve || !grid) return undefined;
    const metrics = this.headlines.flatMap(({ metric, beside }) => [
      metric,
      ...(beside ? [beside.metric] : []),
    ]);
    return withMap(withCurve(report, curve, this.reports.value, metrics), grid);
  }

  private async measure(signal: AbortSignal): Promise<void> {
    const link = this.settings.link.value;
    // Checking a curve's links takes some milliseconds, which the estimate need not wait for.
    const planned = sleep(0).then(() => this.planCurve());
    this.planMap();
    if (this.missing.length > 0) return this.discard();
    const matrix = matrixOf(this.wiring.own.value?.blob);
    const feed = { driver: await this.driver(), matrix };
    if (this.held !== link) {
      await this.estimates.run(signal, (lenient) => this.run(lenient, link, feed, "estimate"));
      await Promise.all([this.run(signal, link, feed, "settled"), this.redraw(link)]);
      await this.redraw(link);
    }
    await this.fillMap(signal, link, feed);
    const { points } = await planned;
    for (const [done, point] of points.entries()) {
      signal.throwIfAborted();
      this.work.progress.value = done / points.length;
      if (!this.reports.value.has(point.link)) await this.run(signal, point.link, feed, "curve");
    }
  }

  /** The curve runs along the slider that was moved last. */
  private planCurve(): Curve {
    const { rows, touched } = this.settings;
    const slider = rows.find(({ name, stops }) => name === touched.value && stops.length > 0);
    const row = slider ?? this.curve.value?.row;
    const isUsable = row && !this.settings.overruling(row.overruled_by);
    this.curve.value = curveAlong(
      isUsable ? row : this.settings.row("quadratic-gain"),
      this.settings,
    );
    return this.curve.value;
  }

  /** A move along the map's own axes leaves it as it is. */
  private planMap(): void {
    const grid = emptyGrid(this.mapped, this.settings);
    if (grid.key === this.grid.value?.key) return;
    this.grid.value = grid.key === this.shownGrid.value?.key ? this.shownGrid.value : grid;
  }

  private async fillMap(signal: AbortSignal, link: string, feed: Feed<Driver>): Promise<void> {
    signal.throwIfAborted();
    let grid = this.grid.value as Grid;
    for (const places = unmeasured(grid); places.length > 0;) {
      this.work.progress.value = 1 - places.length / grid.cells.length;
      const some = places.splice(0, CELLS_A_WORKER * workerCount());
      const changes = some.map((place) => changeAt(grid, place));
      grid = withCells(
        grid,
        some,
        await this.worker.run(signal, (api) => api.map(link, changes, feed)),
      );
      this.grid.value = this.shownGrid.value = grid;
    }
  }

  private async run(
    signal: AbortSignal,
    link: string,
    feed: Feed<Driver>,
    purpose: Purpose,
  ): Promise<void> {
    if (purpose !== "curve") this.held = undefined;
    const run = (port?: MessagePort): Promise<Report> =>
      this.worker.run(signal, (api) => api.run(link, feed, purpose, port));
    const report = await (purpose === "settled"
      ? this.work.showProgress(signal, run, { isSteady: true })
      : run());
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
    if (this.shown.value?.link === link) await this.fetchPictures();
  }

  private discard(): void {
    this.worker.release();
    this.held = this.shown.value = this.shownGrid.value = undefined;
    this.dropPictures();
  }
}
