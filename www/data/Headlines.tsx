import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { Figure, numberIn, valueIn } from "../ui/Figure";
import { AllMeasures, bits, unlikePhi } from "../ui/measures";
import { chosenIn, colourOfPart } from "./measures";

interface Props {
  report: Report;
  caveat: string | undefined;
  pinned: Report | undefined;
}

/** The chosen Φ, the others beside it, and the cut that all are taken across. */
export function Headlines({ report, caveat, pinned }: Props): JSX.Element {
  const { title, meaning } = chosenIn(report);
  const headline = { metric: "phi_bits", unit: "bits", digits: 3, title, meaning };
  const [low, high, bias, surrogate, p] = [
    ...["low", "high", "bias", "surrogate"].map((name) => numberIn(report, `phi_${name}_bits`)),
    numberIn(report, "phi_p_value"),
  ];
  return (
    <>
      <Figure
        headline={headline}
        value={valueIn(report, "phi_bits")}
        caveat={caveat}
        pinned={valueIn(pinned, "phi_bits")}
        unlikePinned={unlikePhi(report, pinned)}
      >
        {p !== undefined && (
          <dl class="facts">
            <dt>95 % interval, less bias</dt>
            <dd>
              {bits(low)} to {bits(high)}
            </dd>
            <dt>The estimator's bias</dt>
            <dd>{bits(bias)}</dd>
            <dt>Surrogates with no dynamics</dt>
            <dd>{bits(surrogate)}</dd>
            <dt>Their p-value</dt>
            <dd>{p.toFixed(3)}</dd>
          </dl>
        )}
      </Figure>
      <AllMeasures report={report} />
      <Cut report={report} />
    </>
  );
}

function Cut({ report }: { report: Report }): JSX.Element {
  const { partition, partition_exact: isExact } = report.metrics;
  const count = (metric: string): string => numberIn(report, metric)?.toLocaleString("en") ?? "";
  return (
    <section class="card">
      <h2>{isExact === null ? "The cut" : "The weakest cut"}</h2>
      <div class="parts">
        {(partition as string[][]).map((names, part) => (
          <p key={part} style={{ borderColor: colourOfPart(part) }}>
            {names.join(", ")}
          </p>
        ))}
      </div>
      <p class="help">
        {isExact === null && "As you gave it."}
        {isExact === true && "No other cut in two loses less."}
        {isExact === false && "The least that Queyranne's algorithm and small moves found."} From{" "}
        {count("transitions")} transitions of {count("variables")} variables.
      </p>
    </section>
  );
}
