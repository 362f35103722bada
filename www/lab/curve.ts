import type { Report, Setting } from "../../pkg/phiscope";
import type { SettingsState } from "../settings/state";

const MAX_POINTS = 9;
/** Larger reservoirs are too slow to run unasked. */
const MAX_UNITS = 512;

/** The runs that show the figures against one setting, the others being as they are. */
export interface Curve {
  row: Setting;
  points: { x: number; link: string }[];
}

export function affordableStops(row: Setting, settings: SettingsState): number[] {
  const maxUnits = Math.max(MAX_UNITS, Number(settings.values.peek().units));
  return row.stops.filter((stop) => row.name !== "units" || stop <= maxUnits);
}

export function curveAlong(row: Setting, settings: SettingsState): Curve {
  const allowed = affordableStops(row, settings);
  const stride = Math.ceil((allowed.length - 1) / (MAX_POINTS - 1));
  const points = allowed
    .filter((_, index) => index % stride === 0 || index === allowed.length - 1)
    .map((x) => ({ x, ...settings.with({ [row.name]: x }) }))
    .filter(({ problems }) => problems.length === 0)
    .map(({ x, link }) => ({ x, link }));
  return { row, points };
}

/** Whether the stops span so many doublings that they read best on a logarithmic axis. */
export function isLogarithmic({ stops }: Setting): boolean {
  const [first = 0] = stops;
  return first > 0 && Math.max(...stops) / first > 30;
}

/**
 * A report with a curve's finished points among its series: `curve_rho` has the setting's values,
 * and `curve_phi_bits` and the rest have each figure at those.
 */
export function withCurve(
  report: Report,
  { row, points }: Curve,
  reports: ReadonlyMap<string, Report>,
  metrics: string[],
): Report {
  const done = points.filter(({ link }) => reports.has(link));
  const figures = metrics
    .filter((metric) => metric in report.figures)
    .map((metric) => [
      `curve_${metric}`,
      done.map(({ link }) => reports.get(link)?.metrics[metric] ?? null),
    ]);
  const series = {
    ...report.series,
    [`curve_${row.name.replaceAll("-", "_")}`]: done.map(({ x }) => x),
    ...Object.fromEntries(figures),
  };
  const text = `Only ${done.length} of the curves' ${points.length} points had been measured.`;
  const notes = done.length < points.length ? [{ topic: "curve", text }] : [];
  return { ...report, series, notes: [...report.notes, ...notes] };
}
