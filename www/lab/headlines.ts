// The figures that a reservoir has whatever it reads, and how to say them.
import type { Report } from "../../pkg/phiscope";
import { type Headline, numberIn, written } from "../ui/Figure";
import { MEASURES } from "../ui/measures";
import type { Colour } from "../ui/theme";

/** A headline that also has a curve, and can be mapped. */
export interface Plotted extends Headline {
  axis: string;
  colour: Colour;
  /** The option of the setting `measure` that gives it. */
  measure: string;
  /** Whether its card is shown only if the run has the figure. */
  isOptional?: boolean;
  /** Whether it is too slow to be estimated, and so cannot be mapped. */
  isSlow?: boolean;
  /** A dashed line on its curve: another figure, or 0. */
  beside?: { metric: string; label: string };
  zero?: string;
  /** The same headline, reworded for one run. */
  reworded?: (report: Report) => Partial<Headline>;
  /** A sentence on one run's figure. */
  detail?: (report: Report) => string | undefined;
}

export const INTEGRATION: Plotted = {
  metric: "causal_percent",
  measure: "causal",
  title: "Integration",
  unit: "per cent",
  digits: 1,
  meaning:
    "Give one part of the network the state of another moment. This is how much of the other part's next step changes, across the weakest cut.",
  axis: "integration (%)",
  colour: "blue",
  detail(report) {
    const [low, high] = ["low", "high"].map((end) => numberIn(report, `causal_${end}_percent`));
    if (low === undefined || high === undefined) return undefined;
    if (high === 0) return "Exactly 0: one part does not act on the other at all.";
    return `Its 95 % interval is ${written(low, INTEGRATION)} to ${written(high, INTEGRATION)}.`;
  },
};

export const PROXY: Plotted = {
  metric: "phi_bits",
  measure: "phi",
  title: "Φ, the paper's proxy",
  unit: "bits",
  digits: 1,
  meaning:
    "How much worse two halves of the state predict their next step apart than together. It only watches, so a shared input fools it.",
  axis: "Φ (bits)",
  colour: "orange",
  beside: { metric: "phi_noise_floor_bits", label: "pure noise" },
  detail(report) {
    const [whole, shared] = ["phi_bits", "phi_shared_noise_bits"].map((name) =>
      numberIn(report, name),
    );
    if (!whole || whole < 0 || shared === undefined) return undefined;
    return `${written(shared, PROXY)} bits, or ${Math.round((100 * shared) / whole)} %, is only shared noise.`;
  },
  reworded(report) {
    const measure = MEASURES.find(({ name }) => name === report.settings["phi-measure"]);
    const { cut } = report.settings;
    if (!measure || (measure.name === "stochastic-interaction" && cut === "projected")) return {};
    const parts = (report.metrics.partition as string[][] | undefined)?.map((part) =>
      part.join(", "),
    );
    const where = parts
      ? `Its weakest cut divides units ${parts.join(" from units ")}.`
      : `The cut halves ${cut === "units" ? "the units" : "a random projection"}.`;
    return { title: `${measure.title}, a proxy`, meaning: `${measure.meaning} ${where}` };
  },
};

export const CHAOS: Plotted = {
  metric: "lyapunov_exponent",
  measure: "lyapunov",
  title: "Lyapunov exponent",
  unit: "nats a step",
  digits: 2,
  meaning:
    "How fast a tiny nudge to the state grows. Under 0 it fades, and over 0 the network is chaotic.",
  axis: "exponent",
  colour: "blue",
  zero: "edge of chaos",
};
