import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { VerdictCard } from "../data/Verdict";
import { Figure, said, valueIn, written } from "../ui/Figure";

const DIGITS = 4;

interface Props {
  report: Report;
  caveat: string | undefined;
  pinned: Report | undefined;
}

/** The group's difference between two conditions, and what could explain it. */
export function Comparison({ report, caveat, pinned }: Props): JSX.Element {
  const { paired_subjects: count } = report.metrics;
  const difference = report.figures.difference_bits;
  if (!difference) {
    return (
      <section class="card">
        <h2>No comparison</h2>
        <p>Name two conditions under “Conditions to compare”, such as rest,task.</p>
      </section>
    );
  }
  const ends = difference.interval
    ?.map((end) => said(end, (own) => written(own, { digits: DIGITS })))
    .join(" to ");
  return (
    <>
      <Figure
        headline={{
          metric: "difference_bits",
          title: difference.label,
          unit: "bits",
          digits: DIGITS,
          meaning: `The mean over the subjects that have both conditions: ${count}.`,
        }}
        value={difference.value}
        detail={ends && `95 % interval: ${ends}`}
        caveat={caveat}
        pinned={valueIn(pinned, "difference_bits")}
      />
      <VerdictCard
        report={report}
        title="Verdict on the difference"
        width="wide"
        tests={[
          ["If the two conditions were alike", "difference_p_value"],
          ["If only independent sources changed, which the sensors mix", "mixing_p_value"],
        ]}
        help="Each p-value is how often a group like this would arise in that case, found by swapping the conditions of some subjects."
      />
    </>
  );
}
