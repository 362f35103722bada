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
  const metric = "phi_corrected_bits";
  const headline = { metric, unit: "bits", digits: 3, title: `${title}, minus its bias`, meaning };
  const [low, high, bias, surrogate] = ["low", "high", "bias", "surrogate"].map((name) =>
    numberIn(report, `phi_${name}_bits`),
  );
  return (
    <>
      <Figure
        headline={headline}
        value={valueIn(report, metric)}
        caveat={caveat}
        pinned={valueIn(pinned, metric)}
        unlikePinned={unlikePhi(report, pinned)}
      >
        <dl class="facts">
          <dt>As estimated</dt>
          <dd>{bits(numberIn(report, "phi_bits"))}</dd>
          <dt>What chance adds: the bias</dt>
          <dd>{bits(bias)}</dd>
          {surrogate !== undefined && (
            <>
              <dt>95 % interval</dt>
              <dd>
                {bits(low)} to {bits(high)}
              </dd>
              <dt>Similar data with no coupling</dt>
              <dd>{bits(surrogate)}</dd>
            </>
          )}
        </dl>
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
        {isExact === null && "This is the cut that you gave."}
        {isExact === true && "No other cut in two loses less."}
        {isExact === false &&
          "This is the weakest cut that a search found, without trying them all."}{" "}
        It is measured on {count("transitions")} transitions, or steps from past to present, of{" "}
        {count("variables")} variables. The past holds {count("order")}{" "}
        {report.metrics.order === 1 ? "row" : "rows"}.
      </p>
    </section>
  );
}
