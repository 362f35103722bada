import type { JSX } from "preact";
import type { Report } from "../../pkg/signal";
import { Chart, type Line } from "../ui/Chart";

/** Lags past the last that is recalled this well are left off the chart. */
const FAINT = 0.02;
const MIN_LAGS = 30;

export function MemoryCurve({
  report,
  pinned,
}: Record<"report" | "pinned", Report | undefined>): JSX.Element {
  const [own = [], other = []] = [report, pinned].map((run) => run?.series.memory_curve);
  const recalled = [own, other].map((curve) => curve.findLastIndex((share) => share > FAINT) + 5);
  const lags = Array.from({ length: Math.max(MIN_LAGS, ...recalled) }, (_, place) => place + 1);
  const lines: Line[] = [
    { label: "recalled", colour: "green", style: "line", values: lags.map((lag) => own[lag - 1]) },
  ];
  if (pinned)
    lines.push({
      label: "pinned",
      colour: "purple",
      style: "dashed",
      values: lags.map((lag) => other[lag - 1]),
    });
  return (
    <section class="card">
      <h2>How memory fades</h2>
      <p class="help">
        The reservoir is fed random numbers, and this is how well each past one can be read back
        from its state. The memory capacity is the area under this curve.
      </p>
      <Chart
        description="Recall against lag"
        x={lags}
        lines={lines}
        xLabel="Lag (steps)"
        yLabel="squared correlation"
        yRange={[0, 1]}
        height={220}
      />
    </section>
  );
}
