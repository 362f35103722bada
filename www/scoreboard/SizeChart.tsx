import type { JSX } from "preact";
import type uPlot from "uplot";
import { Chart, type Line } from "../ui/Chart";
import { colour } from "../ui/theme";
import { bpcOf, LEARNERS, type Standing } from "./standing";

/** The axis runs on to this many times the largest size, where the fences' labels stand. */
const MARGIN = matchMedia("(max-width: 720px)").matches ? 3 : 1.6;
/** A little above a blind guess. A run that does worse is off the chart. */
const WORST_BPC = 5;
const LABEL_HEIGHT = 14;

interface Props {
  standings: Standing[];
  pinned: Standing[];
}

interface Mark {
  family: string;
  size: number;
  bpc: number | undefined;
}

/** Bits per character against trainable parameters, with the n-grams as fences to get under. */
export function SizeChart({ standings, pinned }: Props): JSX.Element {
  const fences = standings.filter(
    (one) => !one.entry.parameters && bpcOf(one) !== undefined && one.trained,
  );
  const [marks, kept] = [marksOf(standings), marksOf(pinned)];

  const sizes = [...new Set([...marks, ...kept].map(({ size }) => size))].sort((a, b) => a - b);
  // The ticks double from the first x, and are round only if that is a power of two.
  const first = 2 ** Math.floor(Math.log2(Math.min(...sizes) - 1));
  const x = [first, ...sizes, Math.round(Math.max(...sizes) * MARGIN)];
  const along = (marks: Mark[], family: string): Line["values"] =>
    x.map((size) => marks.find((mark) => mark.family === family && mark.size === size)?.bpc);
  const lines = LEARNERS.flatMap(({ family, name, colour }): Line[] => [
    { label: name, colour, values: along(marks, family) },
    ...(kept.length > 0
      ? [{ label: `pinned ${name}`, colour, style: "dashed", values: along(kept, family) } as Line]
      : []),
  ]);

  return (
    <section class="card wide sizes">
      <h2>Prediction against size</h2>
      <p class="help">
        Surprise at the next letter of the validation text: lower is better. Each grey line is a
        model that has no trained weights. An n-gram counts runs of n letters, and retrieval, our
        own design, looks up stored reservoir states. A model that is under a line has beaten it.
      </p>
      <Chart
        description={`Bits per character against trainable parameters, with ${fences.length} lines for models that have none. The table below has the figures.`}
        x={x}
        lines={lines}
        xLabel="trainable parameters"
        yLabel="bits per character"
        height={340}
        logX
        yRange={rangeOf([...fences.map(bpcOf), ...[...marks, ...kept].map(({ bpc }) => bpc)])}
        digits={3}
        decorate={(plot) => drawFences(plot, fences)}
      />
    </section>
  );
}

function marksOf(standings: Standing[]): Mark[] {
  return standings.flatMap((standing) => {
    const { family, parameters: size } = standing.entry;
    return size ? [{ family, size, bpc: bpcOf(standing) }] : [];
  });
}

/** In steps of a quarter, so that the axis does not twitch with each new point. */
export function rangeOf(figures: (number | undefined)[]): [number, number] {
  const shown = figures.filter((bpc) => bpc !== undefined).map((bpc) => Math.min(bpc, WORST_BPC));
  if (shown.length === 0) return [2, 4.5];
  const [low, high] = [Math.min(...shown) - 0.05, Math.max(...shown) + 0.1];
  return [Math.floor(4 * low) / 4, Math.ceil(4 * high) / 4];
}

function drawFences(plot: uPlot, fences: Standing[]): void {
  const { ctx, bbox } = plot;
  const [right, pixel] = [bbox.left + bbox.width, devicePixelRatio];
  const placed = fences
    .map((fence) => ({ label: fence.entry.label, bpc: bpcOf(fence) as number }))
    .map((fence) => ({ ...fence, y: plot.valToPos(fence.bpc, "y", true) }))
    .filter(({ y }) => y >= bbox.top)
    .sort((a, b) => a.y - b.y);
  ctx.save();
  ctx.strokeStyle = ctx.fillStyle = colour("muted");
  ctx.lineWidth = pixel;
  ctx.font = `${12 * pixel}px ${getComputedStyle(document.body).fontFamily}`;
  ctx.textAlign = "right";
  ctx.textBaseline = "middle";
  // Each label stands at the end of its fence, or as near as the one above leaves room for.
  let free = 0;
  for (const { label, bpc, y } of placed) {
    const [text, at] = [`${label}  ${bpc.toFixed(2)}`, Math.max(y, free)];
    free = at + LABEL_HEIGHT * pixel;
    const width = ctx.measureText(text).width;
    ctx.setLineDash([2 * pixel, 3 * pixel]);
    ctx.beginPath();
    ctx.moveTo(bbox.left, y);
    ctx.lineTo(right - width - 16 * pixel, y);
    ctx.lineTo(right - width - 4 * pixel, at);
    ctx.stroke();
    ctx.fillText(text, right, at);
  }
  ctx.restore();
}
