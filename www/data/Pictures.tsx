import { Fragment, type JSX } from "preact";
import type { Picture } from "../../pkg/later";
import { Matrix } from "../ui/Matrix";
import { colourOfPart } from "./measures";

const MAX_TRACES = 16;
const MAX_AXIS_LETTERS = 28;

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
    <section class="card traces">
      <h2>The series</h2>
      <p class="help">
        Its first {length} rows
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

export function Correlations({ picture }: { picture: Picture }): JSX.Element {
  const { names, parts, correlations } = picture;
  const at = (x: number, y: number): number => correlations[y]?.[x] ?? 0;
  const ends = `${names[0]} … ${names.at(-1)}`;
  const range = ends.length > MAX_AXIS_LETTERS ? "each variable, as in the cut" : ends;
  return (
    <section class="card">
      <h2>Lagged correlations</h2>
      <p class="help">Each variable's past with each one's present. The lines mark the cut.</p>
      <Matrix
        description="Lagged correlations, ordered by the partition"
        size={names.length}
        shade={at}
        say={(x, y) => `${names[x]} → ${names[y]}: ${at(x, y).toFixed(3)}`}
        xLabel={`past of ${range}`}
        yLabel={`present of ${range}`}
        dividers={parts.flatMap((part, place) =>
          place > 0 && part !== parts[place - 1] ? place : [],
        )}
      />
    </section>
  );
}
