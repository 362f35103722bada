import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { Chart, type Line } from "../ui/Chart";
import { Figure, numberIn, valueIn } from "../ui/Figure";
import { unlikePhi } from "../ui/measures";
import { isLogarithmic } from "./curve";
import { type Plotted, PROXY } from "./headlines";
import type { LabSession } from "./session";

const UNASKED = "To see it, tick it under Measure, in More settings.";

/** Some figures, each with its curve against the setting last dragged. */
export function Cards({
  session,
  headlines,
}: {
  session: LabSession;
  headlines: Plotted[];
}): JSX.Element {
  const [report, pinned] = [session.shown.value?.report, session.pinned.value?.report];
  const card = (usual: Plotted): JSX.Element => {
    const headline = { ...usual, ...(report && usual.reworded?.(report)) };
    const unlike = usual === PROXY ? unlikePhi(report, pinned) : undefined;
    return (
      <Figure
        key={headline.metric}
        headline={headline}
        value={valueIn(report, headline.metric)}
        detail={report && (report.figures[usual.metric] ? usual.detail?.(report) : UNASKED)}
        caveat={session.caveat.value}
        pinned={valueIn(pinned, headline.metric)}
        unlikePinned={unlike}
      >
        <CurveChart session={session} pinned={unlike ? undefined : pinned} headline={headline} />
      </Figure>
    );
  };
  return (
    <>
      {headlines
        .filter(({ metric, isOptional }) => !isOptional || report?.figures[metric])
        .map(card)}
    </>
  );
}

interface CurveProps {
  session: LabSession;
  pinned: Report | undefined;
  headline: Plotted;
}

function CurveChart({ session, pinned, headline }: CurveProps): JSX.Element | null {
  const curve = session.curve.value;
  if (!curve) return null;
  const { row, points } = curve;
  const report = session.shown.value?.report;
  const here = Number(report?.settings[row.name] ?? row.default);
  const logX = isLogarithmic(row) && here > 0;
  const x = [...new Set([...points.map((point) => point.x), here])].sort((a, b) => a - b);

  const settledAt = (at: number): Report | undefined =>
    (at === here ? session.result.value : undefined) ??
    session.reports.value.get(points.find((point) => point.x === at)?.link ?? "");
  // A run whose figure is undefined leaves a gap; one that is yet to come is bridged.
  const along = (metric: string): Line["values"] =>
    x.map(settledAt).map((run) => run && (numberIn(run, metric) ?? null));

  const lines: Line[] = [
    { label: "curve", colour: headline.colour, values: along(headline.metric) },
    {
      label: "now",
      colour: "ink",
      style: "marker",
      values: x.map((at) => (at === here ? numberIn(report, headline.metric) : null)),
    },
  ];
  const { beside, zero } = headline;
  if (beside)
    lines.push({
      label: beside.label,
      colour: "muted",
      style: "dashed",
      values: along(beside.metric),
    });
  if (zero) lines.push({ label: zero, colour: "muted", style: "dashed", values: x.map(() => 0) });
  if (pinned) {
    const values = x.map(() => numberIn(pinned, headline.metric));
    lines.push({ label: "pinned", colour: "purple", style: "dashed", values });
  }
  return (
    <Chart
      description={`${headline.title} against ${row.label}`}
      x={x}
      lines={lines}
      xLabel={row.label}
      yLabel={headline.axis}
      logX={logX}
      logY={headline.isLogarithmic ?? false}
      digits={headline.digits}
    />
  );
}
