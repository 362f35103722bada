import { Fragment, type JSX } from "preact";
import type { Picture } from "../../pkg/later";
import { Matrix } from "../ui/Matrix";
import { bits } from "../ui/measures";
import { colourOfPart } from "./measures";

const MAX_TRACES = 16;
const MAX_AXIS_LETTERS = 28;
/** The darkest shade stands for no fewer bits than this, so that chance alone stays pale. */
const MIN_DARKEST = 0.02;

/** The start of the series, each variable at its own scale and in its part's colour. */
export function Traces({ picture }: { picture: Picture }): JSX.Element {
  const { names, parts, traces, breaks } = picture;
  const length = traces[0]?.length ?? 0;
  // Evenly through the variables, and always the first and the last, so that each part is seen.
  const count = Math.min(names.length, MAX_TRACES);
  const shown = Array.from({ length: count }, (_, at) =>
    Math.round((at * (names.length - 1)) / (count - 1)),
  );
  return (
    <section class="card traces double">
      <h2>The series</h2>
      <p class="help">
        Its first {length} rows, as they are measured
        {count < names.length && `, for ${count} of ${names.length} variables`}. A colour is a part
        {breaks.length > 0 && ", and a grey line a break"}.
      </p>
      <div class="rows">
        {shown.map((variable) => (
          <Fragment key={variable}>
            <span>{names[variable]}</span>
            <svg
              viewBox={`0 0 ${length} 1`}
              preserveAspectRatio="none"
              role="img"
              aria-label={`${names[variable]} over time`}
            >
              <path d={breaks.map((row) => `M${row} 0v1`).join("")} stroke="var(--edge)" />
              <polyline
                points={pointsOf(traces[variable] ?? [])}
                stroke={colourOfPart(parts[variable])}
              />
            </svg>
          </Fragment>
        ))}
      </div>
      <p class="axis-x">row 1 … {length}</p>
    </section>
  );
}

function pointsOf(values: number[]): string {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return values
    .map((value, row) => `${row},${((most - value) / (most - least || 1)).toFixed(3)}`)
    .join(" ");
}

/** What stands along a matrix's side. */
export function rangeOf(names: string[]): string {
  const ends = `${names[0]} … ${names.at(-1)}`;
  return ends.length > MAX_AXIS_LETTERS ? "each variable" : ends;
}

export function Influence({ picture }: { picture: Picture }): JSX.Element {
  const { names, parts, influence } = picture;
  const at = (x: number, y: number): number => influence[y]?.[x] ?? 0;
  const darkest = Math.max(MIN_DARKEST, ...influence.map((row) => Math.max(...row)));
  const range = rangeOf(names);
  return (
    <section class="card influence">
      <h2>Directed influence</h2>
      <p class="help">
        How much each variable's past helps to predict each other variable, once the past of all the
        rest is known. The lines mark the cut.
      </p>
      <Matrix
        description="Directed influence, ordered by the partition"
        size={names.length}
        shade={(x, y) => at(x, y) / darkest}
        ends={["0", `${bits(darkest)} bits`]}
        say={(x, y) => `${names[x]} → ${names[y]}: ${bits(at(x, y))}`}
        xLabel={`from ${range}`}
        yLabel={`to ${range}`}
        dividers={parts.flatMap((part, place) =>
          place > 0 && part !== parts[place - 1] ? place : [],
        )}
      />
    </section>
  );
}
