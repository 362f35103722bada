import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { numberIn, reasonOf, said, valueIn } from "../ui/Figure";
import { bits } from "../ui/measures";

interface Props {
  report: Report;
}

/** Whether the parts act on each other, in the core's own words, and the two tests behind that. */
export function Verdict({ report }: Props): JSX.Element {
  const { verdict, verdict_sentence: sentence } = report.metrics;
  return (
    <section class="card verdict double">
      <h2>Verdict</h2>
      <p class="value">
        <strong class="words">{verdict ?? "no verdict"}</strong>
      </p>
      <p>{sentence ?? `Why: ${reasonOf(valueIn(report, "phi_p_value"))}.`}</p>
      {verdict && (
        <>
          <dl class="facts">
            <dt>If no part acted on another</dt>
            <dd>{chance(report, "phi_p_value")}</dd>
            <dt>If the sensors only mixed independent sources</dt>
            <dd>{chance(report, "mixing_p_value")}</dd>
          </dl>
          <p class="help">
            Each p-value is how often data like these would arise in that case. At 0.05 or less, the
            case is ruled out.
          </p>
        </>
      )}
    </section>
  );
}

/** The most integrated subset, marked among all the variables. */
export function Complex({ report }: Props): JSX.Element {
  const { complex, partition, complex_verdict: verdict, complex_exact: isExact } = report.metrics;
  const [members, figure] = [complex as string[], report.figures.complex_phi_corrected_bits];
  const others = (partition as string[][]).flat().filter((name) => !members.includes(name));
  return (
    <section class="card complex">
      <h2>The main complex</h2>
      <p class="help">
        The subset whose weakest cut loses most, {isExact ? "of all subsets" : "of those tried"}.
      </p>
      <p class="members">{members.join(", ")}</p>
      {others.length > 0 && <p class="help outside">Outside it: {others.join(", ")}.</p>}
      <dl class="facts">
        <dt>Its Φ, in bits</dt>
        <dd>{figure && said(figure.value, bits)}</dd>
        {verdict && (
          <>
            <dt>Allowing for the search</dt>
            <dd>{chance(report, "complex_p_value")}</dd>
            <dt>Its verdict</dt>
            <dd>{verdict}</dd>
          </>
        )}
      </dl>
    </section>
  );
}

export function chance(report: Report, metric: string): string {
  const value = numberIn(report, metric) ?? Number.NaN;
  return value < 0.001 ? "p < 0.001" : `p = ${value.toFixed(3)}`;
}
