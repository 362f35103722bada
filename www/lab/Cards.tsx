import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { Chart, type Line } from "../ui/Chart";
import { Figure, type Headline, numberIn, valueIn } from "../ui/Figure";
import { AllMeasures, MEASURES, unlikePhi } from "../ui/measures";
import { Notes } from "../ui/Notes";
import type { Colour } from "../ui/theme";
import { isLogarithmic } from "./curve";
import type { ReservoirSession } from "./session";

type Plotted = Headline & { axis: string; colour: Colour };

const HEADLINES: Plotted[] = [
  {
    metric: "phi_bits",
    title: "Integration, Φ",
    unit: "bits",
    digits: 1,
    meaning: "How much worse two halves of the state predict their next step apart than together.",
    axis: "Φ (bits)",
    colour: "blue",
  },
  {
    metric: "ridge_valid_bpc",
    title: "Prediction",
    unit: "bits per character",
    digits: 3,
    meaning: "Surprise at the next letter of unseen text. Lower is better; a blind guess is 4.75.",
    axis: "bpc",
    colour: "orange",
  },
  {
    metric: "decode_depth",
    title: "Memory",
    unit: "characters",
    digits: 2,
    meaning: "How far back a letter can still be read from the state, half of the time.",
    axis: "depth (characters)",
    colour: "green",
  },
];

/** Each is shown only when it is asked for. */
const OPTIONAL: Plotted[] = [
  {
    metric: "logistic_valid_bpc",
    title: "Prediction, trained readout",
    unit: "bits per character",
    digits: 3,
    meaning: "The same surprise, from a logistic readout trained by gradient descent.",
    axis: "bpc",
    colour: "orange",
  },
  {
    metric: "retrieval_valid_bpc",
    title: "Prediction, with retrieval",
    unit: "bits per character",
    digits: 3,
    meaning: "The same surprise, from looking up what followed the nearest stored states.",
    axis: "bpc",
    colour: "orange",
  },
];

/** The Φ card, which says so if its measure or its cut is not the paper's. */
function asMeasured(headline: Plotted, report: Report | undefined): Plotted {
  const measure = MEASURES.find(({ name }) => name === report?.settings["phi-measure"]);
  if (!report || !measure || headline.metric !== "phi_bits") return headline;
  const { cut } = report.settings;
  if (measure.name === "stochastic-interaction" && cut === "projected") return headline;
  const parts = (report.metrics.partition as string[][] | undefined)?.map((part) =>
    part.join(", "),
  );
  const where = parts
    ? `Its weakest cut divides units ${parts.join(" from units ")}.`
    : `The cut halves ${cut === "units" ? "the units" : "a random projection"}.`;
  return { ...headline, title: measure.title, meaning: `${measure.meaning} ${where}` };
}

interface Props {
  session: ReservoirSession;
  pinned: Report | undefined;
}

/** The figures, each with its curve against the setting last dragged. */
export function Headlines({ session, pinned }: Props): JSX.Element {
  const report = session.shown.value?.report;
  const caveat = session.caveat.value;
  const headlines = [
    ...HEADLINES.map((headline) => asMeasured(headline, report)),
    ...OPTIONAL.filter(({ metric }) => metric in (report?.figures ?? {})),
  ];
  const unlike = ({ metric }: Plotted): string | undefined =>
    metric === "phi_bits" ? unlikePhi(report, pinned) : undefined;
  return (
    <>
      {headlines.map((headline) => (
        <Figure
          key={headline.metric}
          headline={headline}
          value={valueIn(report, headline.metric)}
          caveat={caveat}
          pinned={valueIn(pinned, headline.metric)}
          unlikePinned={unlike(headline)}
        >
          <CurveChart
            session={session}
            pinned={unlike(headline) ? undefined : pinned}
            headline={headline}
          />
        </Figure>
      ))}
      {report && "geometric_bits" in report.figures && <AllMeasures report={report} />}
      <Notes report={report} />
    </>
  );
}

function CurveChart({
  session,
  pinned,
  headline,
}: Props & { headline: Plotted }): JSX.Element | null {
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
  if (headline.metric === "phi_bits") {
    lines.push({
      label: "pure noise",
      colour: "muted",
      style: "dashed",
      values: along("phi_noise_floor_bits"),
    });
  }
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
      digits={headline.digits}
    />
  );
}
