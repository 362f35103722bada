import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { numberIn } from "../ui/Figure";
import { Matrix } from "../ui/Matrix";
import { bits } from "../ui/measures";
import { Table } from "../ui/Table";
import { rangeOf } from "./Pictures";

const MATRICES = [
  {
    name: "synergy",
    title: "Synergy",
    meaning: "Information that only the two variables together hold, both in the past and now.",
  },
  {
    name: "redundancy",
    title: "Redundancy",
    meaning: "Information that either variable holds by itself, both in the past and now.",
  },
  {
    name: "phi_r",
    title: "Revised Φ",
    meaning: "What the pair's past tells of its present beyond what each variable's own past does.",
  },
];

/** How a pair can hold information, by the letters in the atoms' names. */
const WAYS = { r: "in either", x: "only in x", y: "only in y", s: "in the two together" };

/** Each pair's synergy, redundancy and revised Φ, and all 16 atoms on average. */
export function Atoms({ report }: { report: Report }): JSX.Element | null {
  const names = report.metrics.atom_variables as string[] | undefined;
  if (!names) return null;
  const ways = Object.entries(WAYS);
  return (
    <>
      {MATRICES.map(({ name, title, meaning }) => {
        const matrix = report.series[`${name}_matrix_bits`] as unknown as (number | null)[][];
        const darkest = Math.max(...matrix.map((row) => Math.max(...row.map(Number))));
        return (
          <section key={name} class="card influence" data-atoms={name}>
            <h2>{title}</h2>
            <p class="help">{meaning}</p>
            <Matrix
              description={`${title} of each pair of variables`}
              size={names.length}
              shade={(x, y) => (matrix[y]?.[x] ?? 0) / (darkest || 1)}
              ends={["0", `${bits(darkest)} bits`]}
              say={(x, y) =>
                x === y ? "" : `${names[x]} and ${names[y]}: ${bits(matrix[y]?.[x])}`
              }
              xLabel={rangeOf(names)}
              yLabel={rangeOf(names)}
            />
          </section>
        );
      })}
      <section class="card wide">
        <h2>The 16 information atoms, as a mean over the pairs</h2>
        <p class="help">
          A pair of variables, x and y, can hold information in four ways. Each atom is the
          information that was held in one of those ways in the past, and is held in one of them
          now. Some are negative, and they add up to all that the pair's past tells of its present.
        </p>
        <Table
          headings={["Held in the past", ...ways.map(([, words]) => `now ${words}`)]}
          rows={ways.map(([from, words]) => [
            words,
            ...ways.map(([to]) => bits(numberIn(report, `${from}t${to}_bits`))),
          ])}
        />
      </section>
    </>
  );
}
