import type { JSX } from "preact";
import type { PhiMeasure, Report, Value } from "../../pkg/phiscope";
import { numberIn, said, valueIn } from "./Figure";
import type { Colour } from "./theme";

export interface Measure {
  name: PhiMeasure;
  title: string;
  short: string;
  meaning: string;
  colour: Colour;
}

export const MEASURES: Measure[] = [
  {
    name: "geometric",
    title: "Geometric Φ",
    short: "geometric",
    meaning:
      "What is lost if no part may act on another. Shared noise alone scores 0, but sensors that mix independent sources do not.",
    colour: "blue",
  },
  {
    name: "mismatched-decoding",
    title: "Mismatched decoding, Φ*",
    short: "Φ*",
    meaning:
      "What is lost by reading the past from the present as if the parts were independent. Shared noise counts once the parts have a memory.",
    colour: "green",
  },
  {
    name: "whole-minus-sum",
    title: "Whole minus sum",
    short: "whole − sum",
    meaning:
      "How much more the whole remembers than its parts do separately. It can be negative if the parts hold the same information.",
    colour: "purple",
  },
  {
    name: "stochastic-interaction",
    title: "Stochastic interaction",
    short: "interaction",
    meaning:
      "How much worse the parts predict their own next step when they are kept apart. It also counts noise that they share.",
    colour: "orange",
  },
  {
    name: "mutual-information",
    title: "Mutual information",
    short: "mutual",
    meaning: "All that the parts have in common, whatever its cause.",
    colour: "muted",
  },
];

export function metricOf({ name }: Pick<Measure, "name">): string {
  return `${name.replaceAll("-", "_")}_bits`;
}

/** Why a run's Φ cannot be compared with the pinned run's, if it cannot. */
export function unlikePhi(report?: Report, pinned?: Report): string | undefined {
  const measure = MEASURES.find(({ name }) => name === pinned?.settings["phi-measure"]);
  if (!report || !measure || report.settings["phi-measure"] === measure.name) return undefined;
  return `The pinned run has another measure, ${measure.title}, so the two are not compared.`;
}

export function bits(value: number | null | undefined): string {
  return (
    value
      ?.toFixed(3)
      .replace(/^-(?=0\.000)/, "")
      .replace("-", "−") ?? "…"
  );
}

export function AllMeasures({ report }: { report: Report }): JSX.Element {
  const values = MEASURES.map((measure) => numberIn(report, metricOf(measure)));
  const longest = Math.max(0.05, ...values.map((value = 0) => Math.abs(value)));
  return (
    <section class="card measures">
      <h2>All five, across this cut, in bits</h2>
      {MEASURES.map(({ name, title, meaning, colour }, place) => (
        <p key={name} class="bar" title={meaning}>
          <span>{title}</span>
          <b>{said(valueIn(report, metricOf({ name })) as Value, bits)}</b>
          <i
            class={(values[place] ?? 0) < 0 ? "negative" : undefined}
            style={{
              width: `${(100 * Math.abs(values[place] ?? 0)) / longest}%`,
              color: `var(--${colour})`,
            }}
          />
        </p>
      ))}
      {report.metrics.phi_estimator !== "plug-in" && (
        <p class="help">
          These five are fitted and scored on the same characters, which is called a plug-in
          estimate, and tends to be a little high. The Φ above is the Φ paper's estimate of
          stochastic interaction, which leaves that excess out. So the two values differ.
        </p>
      )}
    </section>
  );
}
