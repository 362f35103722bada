import { CHAOS, INTEGRATION, type Plotted, PROXY } from "../lab/headlines";
import { numberIn, written } from "../ui/Figure";

const ERROR: Plotted = {
  metric: "test_nrmse",
  measure: "forecast",
  title: "Forecast error",
  unit: "NRMSE",
  digits: 2,
  isLogarithmic: true,
  meaning:
    "The typical error on unseen rows, as a share of the signal's own spread. Guessing the mean scores 1.",
  axis: "NRMSE",
  colour: "green",
  beside: { metric: "linear_nrmse", label: "linear model" },
  detail(report) {
    const [last, linear] = ["persistence_nrmse", "linear_nrmse"].map((name) =>
      numberIn(report, name),
    );
    if (last === undefined || linear === undefined) return undefined;
    return `A linear model scores ${written(linear, ERROR)}, and repeating the last value ${written(last, ERROR)}.`;
  },
};

/** Beside its integration and its Φ. */
export const OF_SIGNAL: Plotted[] = [
  ERROR,
  {
    metric: "valid_steps",
    measure: "free-run",
    title: "Free run",
    unit: "steps",
    digits: 0,
    meaning:
      "How long it stays near the truth when it is fed its own forecasts: the median of ten starts.",
    axis: "valid steps",
    colour: "green",
    detail(report) {
      const times = numberIn(report, "lyapunov_times")?.toFixed(1);
      return (
        times &&
        `That is ${times} Lyapunov times. In one such time, chaos makes any error 2.7 times as large.`
      );
    },
  },
  {
    metric: "memory_capacity",
    measure: "memory",
    title: "Memory capacity",
    unit: "values",
    digits: 1,
    meaning: "How many past values of a random input can be read from the state.",
    axis: "capacity",
    colour: "green",
  },
];

export const HEADLINES = [...OF_SIGNAL, INTEGRATION, PROXY, CHAOS];
