import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { Chart, type Line } from "../ui/Chart";

export function LagAccuracy({
  report,
  pinned,
}: Record<"report" | "pinned", Report | undefined>): JSX.Element {
  const percent = (run: Report | undefined): number[] =>
    run?.series.lag_accuracy?.map((share) => 100 * share) ?? [];
  const values = percent(report);
  const lines: Line[] = [
    { label: "right", colour: "green", values },
    { label: "half", colour: "muted", style: "dashed", values: values.map(() => 50) },
  ];
  if (pinned)
    lines.push({ label: "pinned", colour: "purple", style: "dashed", values: percent(pinned) });
  return (
    <section class="card double">
      <h2>How memory fades</h2>
      <p class="help">
        How often each past letter can be read back from the state. Lag 1 is the letter just read,
        and the memory figure is where this falls through one half.
      </p>
      <Chart
        description="Decoding accuracy against lag"
        x={values.map((_, index) => index + 1)}
        lines={lines}
        xLabel="Lag (characters)"
        yLabel="accuracy (%)"
        yRange={[0, 100]}
        height={220}
        digits={1}
      />
    </section>
  );
}
