import type { JSX } from "preact";
import { numberOf, said } from "../ui/Figure";
import { bpcOf, grouped, type Standing } from "./standing";

/** Every figure, the best first. */
export function Table({ standings }: { standings: Standing[] }): JSX.Element {
  const rank = (standing: Standing): number => bpcOf(standing) ?? Number.MAX_VALUE;
  const row = (standing: Standing): JSX.Element => {
    const { entry, trained } = standing;
    return (
      <tr key={entry.id} class={trained ? undefined : "help"}>
        <th scope="row">{entry.label}</th>
        <td>{grouped(entry.parameters) || (entry.family === "ngram" ? "counts" : "states")}</td>
        <td>
          {trained
            ? said(trained.scores.valid.value, (bpc) => bpc.toFixed(3))
            : (bpcOf(standing)?.toFixed(3) ?? "…")}
        </td>
        <td>{numberOf(trained?.scores.test?.value)?.toFixed(3)}</td>
        <td>{trained?.seconds.toFixed(2)}</td>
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
        This is one run, at a size that suits a browser. Scores are in bits per character (bpc). A
        transformer this small gains much from more steps and more text, so the order here need not
        be the papers'. The validation text is also used to tune each model, while the test text
        only scores it.
      </p>
    </section>
  );
}
