import type { JSX } from "preact";
import { numberIn } from "../ui/Figure";
import { bpcOf, grouped, type Standing, statusOf } from "./standing";

/** Every figure, the best first. */
export function Table({ standings }: { standings: Standing[] }): JSX.Element {
  const rank = (standing: Standing): number => bpcOf(standing) ?? Number.MAX_VALUE;
  const row = (standing: Standing): JSX.Element => {
    const { entry, report } = standing;
    return (
      <tr key={standing.place} class={report ? undefined : "help"}>
        <th scope="row">{entry.label}</th>
        <td>{grouped(entry.parameters) || (entry.family === "ngram" ? "counts" : "states")}</td>
        <td>{bpcOf(standing)?.toFixed(3) ?? statusOf(standing)?.split(":")[0] ?? "…"}</td>
        <td>{numberIn(report, `${entry.id}_test_bpc`)?.toFixed(3)}</td>
        <td>{report?.seconds.toFixed(2)}</td>
      </tr>
    );
  };
  return (
    <section class="card wide ranking">
      <h2>The ranking</h2>
      <table>
        <thead>
          <tr>
            {["Model", "Parameters", "Validation bpc", "Test bpc", "Seconds"].map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{[...standings].sort((a, b) => rank(a) - rank(b)).map(row)}</tbody>
      </table>
      <p class="help">
        One seed, at a budget that suits a browser. A transformer this small gains much from more
        steps and more text, so the order here need not be the papers'. The validation text also
        picks each model's α, temperature, mixing weights or best step; the test text picks nothing.
      </p>
    </section>
  );
}
