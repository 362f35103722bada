import { useSignal } from "@preact/signals";
import type { JSX, TargetedMouseEvent } from "preact";
import type { Value } from "../../pkg/phiscope";
import { compact } from "../ui/Chart";
import { said, written } from "../ui/Figure";
import { zeroLine } from "./contour";
import { isLogarithmic } from "./curve";
import type { Plotted } from "./headlines";
import { type Axis, axisRows, type Cell, type Grid, placesAt, STRIDES, settingsAt } from "./map";
import type { LabSession } from "./session";

/** From dark to light, in hues that colour-blind readers tell apart. */
const RAMP = ["#2b1458", "#33588f", "#1f918b", "#62c462", "#f7e643"];
const MOVES: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

/** A figure over two settings. A click sets both. */
export function MapCard({ session }: { session: LabSession }): JSX.Element | null {
  const { settings, headlines } = session;
  const [planned, shown] = [session.grid.value, session.shownGrid.value];
  if (!planned) return null;
  const grid = shown ?? planned;
  const { choice } = planned;
  const left = grid.cells.filter((cell) => !cell).length;
  const tag = grid.key !== planned.key ? "old" : left > 0 ? "filling in" : "estimates";
  const axisMenu = (own: "x" | "y", other: "x" | "y", label: string): JSX.Element => (
    <select
      aria-label={label}
      value={choice[own]}
      onChange={({ currentTarget: { value } }) =>
        session.remap({
          [own]: value,
          [other]: value === choice[other] ? choice[own] : choice[other],
        })
      }
    >
      {axisRows(settings).map(({ name, label }) => (
        <option key={name} value={name}>
          {label}
        </option>
      ))}
    </select>
  );
  const mapped = headlines.filter(({ isSlow }) => !isSlow);
  return (
    <section class="card map" data-caveat={tag} data-cells={grid.cells.length - left}>
      <h2>
        A map <span class="tag">{tag}</span>
      </h2>
      <p class="choices">
        <select
          aria-label="The map's figure"
          value={choice.metric}
          onChange={({ currentTarget }) => {
            const { metric, measure } = mapped[currentTarget.selectedIndex] as Plotted;
            session.remap({ metric, measure });
          }}
        >
          {mapped.map(({ metric, title }) => (
            <option key={metric} value={metric}>
              {title}
            </option>
          ))}
        </select>
        <span>over {axisMenu("x", "y", "Across the map")}</span>
        <span>and {axisMenu("y", "x", "Up the map")}</span>
      </p>
      <MapPicture
        session={session}
        grid={grid}
        headline={mapped.find(({ metric }) => metric === grid.choice.metric) as Plotted}
      />
    </section>
  );
}

function MapPicture({
  session: { settings },
  grid,
  headline,
}: {
  session: LabSession;
  grid: Grid;
  headline: Plotted;
}): JSX.Element {
  const pointed = useSignal<number | undefined>(undefined);
  const [width, height] = [grid.x.values.length, grid.y.values.length];
  const [hereX = 0, hereY = 0] = [grid.x, grid.y].map((axis) =>
    placeOn(axis, Number(settings.values.value[axis.row.name])),
  );
  const scaled = (value: Value | undefined): number | undefined => {
    const number = boundOf(value);
    return number !== undefined && headline.isLogarithmic ? Math.log(number) : number;
  };
  // A bound may lie far from every number, and would flatten the colours.
  const numbers = grid.cells.flatMap((cell) =>
    cell?.value?.kind === "number" ? [cell.value] : [],
  );
  const ends = [Math.min, Math.max].map((end) => end(...numbers.map(({ number }) => number)));
  const [low = 0, high = 0] = ends.map((number) => scaled({ kind: "number", number }));

  const finest =
    STRIDES.findLast((stride) => placesAt(grid, stride).every((place) => grid.cells[place])) ??
    width;
  const points = (count: number): number[] =>
    [...Array(count).keys()].filter((place) => place % finest === 0);
  const edge = zeroLine(points(width), points(height), (x, y) =>
    boundOf(grid.cells[y * width + x]?.exponent),
  );
  const path = edge
    .map(([ax, ay, bx, by]) => `M${ax + 0.5} ${height - 0.5 - ay}L${bx + 0.5} ${height - 0.5 - by}`)
    .join("");

  const placeAt = (x: number, y: number): number =>
    Math.max(0, Math.min(height - 1, y)) * width + Math.max(0, Math.min(width - 1, x));
  const under = ({ clientX, clientY, currentTarget }: TargetedMouseEvent<HTMLElement>): number => {
    const box = currentTarget.getBoundingClientRect();
    return placeAt(
      Math.floor(((clientX - box.left) / box.width) * width),
      Math.floor(((box.bottom - clientY) / box.height) * height),
    );
  };
  const go = (place: number): void => {
    pointed.value = place;
    settings.change(settingsAt(grid, place));
  };
  return (
    <>
      <div class="plane">
        <span class="axis-y">{grid.y.row.label}</span>
        <Ticks axis={grid.y} side="bottom" />
        <button
          type="button"
          aria-label={`${headline.title} over ${grid.x.row.label} and ${grid.y.row.label}. The arrow keys move both settings.`}
          // A click that a key made has no place.
          onClick={(event) => event.detail > 0 && go(under(event))}
          onKeyDown={(event) => {
            const move = MOVES[event.key];
            if (!move) return;
            event.preventDefault();
            go(placeAt(Math.round(hereX) + move[0], Math.round(hereY) + move[1]));
          }}
          onPointerMove={(event) => {
            pointed.value = under(event);
          }}
          onPointerLeave={() => {
            pointed.value = undefined;
          }}
        >
          <svg viewBox={`0 0 ${width} ${height}`} preserveAspectRatio="none" aria-hidden="true">
            {grid.cells.map((_, place) => {
              const value = scaled(standIn(grid, place)?.value);
              if (value === undefined) return null;
              const [x, y] = [place % width, height - 1 - Math.floor(place / width)];
              return (
                <rect
                  key={place}
                  x={x}
                  y={y}
                  width="1"
                  height="1"
                  fill={shade((value - low) / (high - low) || 0)}
                />
              );
            })}
            <path class="outline" d={path} />
            <path class="edge" d={path} />
          </svg>
          <i style={{ left: share(hereX, width), bottom: share(hereY, height) }} />
        </button>
        <Ticks axis={grid.x} side="left" />
        <span class="axis-x">{grid.x.row.label}</span>
      </div>
      <p class="scale">
        {numbers.length > 0 && (
          <>
            {written(ends[0] ?? 0, headline)}{" "}
            <i style={{ background: `linear-gradient(to right, ${RAMP})` }} />{" "}
            {written(ends[1] ?? 0, headline)} {headline.unit}
          </>
        )}
        <output>{pointed.value !== undefined && readOut(grid, pointed.value, headline)}</output>
      </p>
      <p class="help">
        The ring marks your settings, and a click moves them.{" "}
        {edge.length > 0 &&
          "The white line is the edge of chaos, where the Lyapunov exponent passes 0. "}
        A blank cell has no figure.
      </p>
    </>
  );
}

function Ticks({ axis: { values }, side }: { axis: Axis; side: "left" | "bottom" }): JSX.Element {
  const every = Math.ceil(values.length / 6);
  return (
    <div class={`ticks ${side}`} aria-hidden="true">
      {values.map(
        (value, place) =>
          place % every === 0 && (
            <span key={value} style={{ [side]: share(place, values.length) }}>
              {compact(value)}
            </span>
          ),
      )}
    </div>
  );
}

/** The middle of a cell, along its axis. */
function share(place: number, count: number): string {
  return `${(100 * (place + 0.5)) / count}%`;
}

/** Where a value lies among an axis's cells, or at the end that it is past. */
function placeOn({ row, values }: Axis, value: number): number {
  const after = values.findIndex((own) => own >= value);
  if (after <= 0) return after === 0 ? 0 : values.length - 1;
  const [from = 0, here = 0, to = 0] = [values[after - 1] ?? 0, value, values[after] ?? 0].map(
    (own) => (isLogarithmic(row) ? Math.log(own) : own),
  );
  return after - 1 + (here - from) / (to - from);
}

/** A cell, or until that is measured, the coarser one that covers it. */
function standIn({ x, cells }: Grid, place: number): Cell | undefined {
  const width = x.values.length;
  const [column, row] = [place % width, Math.floor(place / width)];
  return STRIDES.map(
    (stride) => cells[(row - (row % stride)) * width + column - (column % stride)],
  ).findLast(Boolean);
}

/** A number, or the bound of one that was censored. */
function boundOf(value: Value | undefined): number | undefined {
  if (value?.kind === "number") return value.number;
  return value?.kind === "censored" && value.bound !== "never"
    ? Object.values(value.bound)[0]
    : undefined;
}

function shade(share: number): string {
  const place = Math.max(0, Math.min(0.9999, share)) * (RAMP.length - 1);
  const [from, to] = RAMP.slice(Math.floor(place));
  return `color-mix(in srgb, ${from}, ${to} ${Math.round(100 * (place % 1))}%)`;
}

function readOut(grid: Grid, place: number, headline: Plotted): string {
  const [at, cell] = [settingsAt(grid, place), grid.cells[place]];
  const where = [grid.x, grid.y].map(({ row }) => `${row.label} ${at[row.name]}`).join(", ");
  const what = cell?.value
    ? said(cell.value, (number) => `${written(number, headline)} ${headline.unit}`)
    : cell
      ? "not allowed"
      : "…";
  return `${where}: ${what}`;
}
