import { Fragment, type JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { numberIn, reasonOf, said, valueIn } from "../ui/Figure";
import { bits } from "../ui/measures";

interface Props {
  report: Report;
}

interface CardProps extends Props {
  title: string;
  width: "double" | "wide";
  /** Each case that was tested, with its p-value's metric. */
  tests: [string, string][];
  help: string;
}

/** A verdict in the core's own words, and the two tests behind it. */
export function VerdictCard({ report, title, width, tests, help }: CardProps): JSX.Element {
  const { verdict, verdict_sentence: sentence } = report.metrics;
  return (
    <section class={`card verdict ${width}`}>
      <h2>{title}</h2>
      <p class="value">
        <strong class="words">{verdict ?? "no verdict"}</strong>
      </p>
      <p>{sentence ?? `Why: ${reasonOf(valueIn(report, "verdict"))}.`}</p>
      {verdict && (
        <>
          <dl class="facts">
            {tests.map(([tested, metric]) => (
              <Fragment key={metric}>
                <dt>{tested}</dt>
                <dd>{chance(report, metric)}</dd>
              </Fragment>
            ))}
          </dl>
          <p class="help">{help} At 0.05 or less, the case is ruled out.</p>
        </>
      )}
    </section>
  );
}

/** Whether the parts act on each other. */
export function Verdict({ report }: Props): JSX.Element {
  return (
    <VerdictCard
      report={report}
      title="Verdict"
      width="double"
      tests={[
        ["If no part acted on another", "phi_p_value"],
        ["If the sensors only mixed independent sources", "mixing_p_value"],
      ]}
      help="Each p-value is how often data like these would arise in that case."
    />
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
        This is the most integrated set of variables, {isExact ? "of all sets" : "of those tried"}:
        it loses most at its weakest cut.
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

function chance(report: Report, metric: string): string {
  const value = numberIn(report, metric) ?? Number.NaN;
  return value < 0.001 ? "p < 0.001" : `p = ${value.toFixed(3)}`;
}
