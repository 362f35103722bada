// A figure over two settings, as a grid of estimates that is filled in from coarse to fine.
import type { Report, Setting, Value } from "../../pkg/phiscope";
import { queryOf, type SettingsState } from "../settings/state";
import { affordableStops, isLogarithmic } from "./curve";
import type { Figures } from "./role";

const SIDE = 16;
/** Every fourth cell each way comes first, then every second, then the rest. */
export const STRIDES = [4, 2, 1];
export const EXPONENT = "lyapunov_exponent";

/** What a map shows. */
export interface MapChoice {
  metric: string;
  /** The option of the setting `measure` that gives it. */
  measure: string;
  x: string;
  y: string;
}

export interface Axis {
  row: Setting;
  values: number[];
}

export interface Cell {
  /** Neither is there if the settings were refused. */
  value: Value | undefined;
  exponent: Value | undefined;
}

export interface Grid {
  /** The same for any two grids that would come out the same. */
  key: string;
  choice: MapChoice;
  x: Axis;
  y: Axis;
  /** Row by row, from the least y. Those yet to be measured are missing. */
  cells: (Cell | undefined)[];
}

/** The settings that a map can run along. */
export function axisRows(settings: SettingsState): Setting[] {
  return settings.rows.filter(
    (row) => row.stops.length > 0 && !settings.overruling(row.overruled_by),
  );
}

export function emptyGrid(asked: MapChoice, settings: SettingsState): Grid {
  const rows = axisRows(settings);
  const pick = (name: string, taken?: Setting): Setting =>
    (rows.find((row) => row.name === name && row !== taken) ??
      rows.find((row) => row !== taken)) as Setting;
  const xRow = pick(asked.x);
  const [x, y] = [xRow, pick(asked.y, xRow)].map((row) => axisOf(row, settings)) as [Axis, Axis];
  const choice = { ...asked, x: x.row.name, y: y.row.name };
  const others = {
    ...settings.values.peek(),
    [choice.x]: x.values,
    [choice.y]: y.values,
    measure: "",
  };
  const cells = Array.from({ length: x.values.length * y.values.length }, () => undefined);
  return { key: JSON.stringify([choice, others]), choice, x, y, cells };
}

function axisOf(row: Setting, settings: SettingsState): Axis {
  const stops = affordableStops(row, settings);
  if (row.kind.type === "whole") return { row, values: stops };
  const [low = 0, high = 0] = [stops[0], stops.at(-1)];
  const at = (share: number): number =>
    isLogarithmic(row) ? low * (high / low) ** share : low + (high - low) * share;
  return {
    row,
    values: Array.from({ length: SIDE }, (_, place) =>
      Number(at(place / (SIDE - 1)).toPrecision(2)),
    ),
  };
}

/** The cells at a stride, by their places. */
export function placesAt({ x, cells }: Grid, stride: number): number[] {
  const width = x.values.length;
  return [...cells.keys()].filter(
    (place) => (place % width) % stride === 0 && Math.floor(place / width) % stride === 0,
  );
}

/** The cells that are yet to be measured, the coarsest first. */
export function unmeasured(grid: Grid): number[] {
  const inOrder = new Set(STRIDES.flatMap((stride) => placesAt(grid, stride)));
  return [...inOrder].filter((place) => !grid.cells[place]);
}

export function settingsAt({ x, y }: Grid, place: number): Record<string, number> {
  const width = x.values.length;
  return {
    [x.row.name]: x.values[place % width] ?? 0,
    [y.row.name]: y.values[Math.floor(place / width)] ?? 0,
  };
}

/** What to add to the present link for one cell. Only what the map shows is measured. */
export function changeAt(grid: Grid, place: number): string {
  return queryOf({ ...settingsAt(grid, place), measure: `${grid.choice.measure},lyapunov` });
}

export function withCells(grid: Grid, places: number[], found: Figures[]): Grid {
  const cells = [...grid.cells];
  for (const [index, place] of places.entries()) {
    cells[place] = {
      value: found[index]?.[grid.choice.metric]?.value,
      exponent: found[index]?.[EXPONENT]?.value,
    };
  }
  return { ...grid, cells };
}

/** A report with a map's measured cells among its series, each with its two settings. */
export function withMap(report: Report, grid: Grid): Report {
  const done = [...grid.cells.keys()].filter((place) => grid.cells[place]);
  const number = (value: Value | undefined): number | null =>
    value?.kind === "number" ? value.number : null;
  const series = Object.fromEntries([
    ...[grid.choice.x, grid.choice.y].map((name) => [
      `map_${name.replaceAll("-", "_")}`,
      done.map((place) => settingsAt(grid, place)[name]),
    ]),
    [`map_${grid.choice.metric}`, done.map((place) => number(grid.cells[place]?.value))],
    [`map_${EXPONENT}`, done.map((place) => number(grid.cells[place]?.exponent))],
  ]);
  const text = `Only ${done.length} of the map's ${grid.cells.length} cells had been estimated.`;
  const notes = done.length < grid.cells.length ? [{ topic: "map", text }] : [];
  return { ...report, series: { ...report.series, ...series }, notes: [...report.notes, ...notes] };
}
