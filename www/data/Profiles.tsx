import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { Chart } from "../ui/Chart";
import { numberIn, reasonOf, said } from "../ui/Figure";
import { bits, metricOf } from "../ui/measures";
import { Table } from "../ui/Table";
import { chosenIn, linesAlong } from "./measures";

interface Props {
  report: Report;
}

/** For the pair: the true values along one of its settings, and the estimate where it stands. */
export function Exact({
  report,
  along,
  label,
}: Props & { along: string; label: string }): JSX.Element | null {
  const name = along.replace("-", "_");
  const stops = report.series[name];
  if (!stops) return null;
  const here = Number(report.settings[along]);
  const x = [...new Set([...stops, here])].sort((a, b) => a - b);
  const lines = linesAlong(report, name).map((line) => ({
    ...line,
    values: x.map((at) => line.values[stops.indexOf(at)]),
  }));
  const estimate = x.map((at) =>
    at === here ? numberIn(report, metricOf(chosenIn(report))) : null,
  );
  return (
    <section class="card profile">
      <h2>True values against {label.toLowerCase()}</h2>
      <Chart
        description={`Each measure's true value against ${label}`}
        x={x}
        lines={[...lines, { label: "estimate", colour: "ink", style: "marker", values: estimate }]}
        xLabel={label}
        yLabel="bits"
        height={210}
        digits={3}
      />
    </section>
  );
}

export function Lags({ report }: Props): JSX.Element | null {
  const [lags, step] = [report.series.lag, numberIn(report, "time_step")];
  if (!lags) return null;
  return (
    <section class="card profile">
      <h2>Estimates against the lag, across this cut</h2>
      <Chart
        description="Each measure against the lag"
        x={lags.map((lag) => lag * (step ?? 1))}
        lines={linesAlong(report, "lag")}
        xLabel={step ? "lag, in the time's unit" : "lag, in rows"}
        yLabel="bits"
        height={210}
        digits={3}
      />
    </section>
  );
}

export function Windows({ report }: Props): JSX.Element | null {
  const { window_first_row: starts, window_phi_bits: values } = report.series;
  if (!starts || !values) return null;
  const { title, short, colour } = chosenIn(report);
  return (
    <section class="card wide">
      <h2>In a sliding window, across this cut</h2>
      <p class="help">A window has fewer samples than the whole, so its figure has more bias.</p>
      <Chart
        description={`${title} in each window`}
        x={starts}
        lines={[{ label: short, colour, values, style: starts.length > 100 ? "line" : "dots" }]}
        xLabel="the window's first row"
        yLabel="bits"
        digits={3}
      />
    </section>
  );
}

export function Conditions({ report }: Props): JSX.Element | null {
  const names = report.metrics.conditions as string[] | undefined;
  if (!names) return null;
  const cuts = report.metrics.condition_partitions as (string[][] | null)[];
  const verdicts = report.metrics.condition_verdicts as (string | null)[];
  const figure = (series: string, place: number): JSX.Element | string => {
    const full = report.figures[`${series}[${place + 1}]`];
    if (!full) return bits(report.series[series]?.[place]);
    const ends = full.interval?.map((end) => said(end, bits)).join(" to ");
    return (
      <>
        {said(full.value, bits)}
        {ends && <small class="range">{ends}</small>}
        <small>{reasonOf(full.value)}</small>
      </>
    );
  };
  return (
    <section class="card wide conditions">
      <h2>By condition</h2>
      <Table
        headings={["Condition", "Φ, bits", "Minus the first", "Verdict", "Its cut"]}
        rows={names.map((name, place) => [
          name,
          figure("condition_phi_corrected_bits", place),
          place === 0 ? "–" : figure("condition_difference_bits", place),
          verdicts[place] ?? "–",
          cuts[place]?.map((part) => part.join(", ")).join(" | ") ?? "–",
        ])}
      />
      <p class="help">
        Each figure has its condition's bias taken off. The ranges are 95 % intervals.
      </p>
    </section>
  );
}
