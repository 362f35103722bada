import type { Change, Repair } from "../../pkg/later";
import { numberOf } from "../ui/Figure";
import { type Colour, colour } from "../ui/theme";
import { uPlot } from "../ui/uplot";

/** Labels stack from the chart's foot or top. One that finds no room in these rows is left out. */
const ROWS = 4;

/** Draws on a finished chart. */
export class Marks {
  private readonly labels: { row: number; left: number; right: number }[] = [];

  constructor(
    private readonly plot: uPlot,
    private readonly edge: "foot" | "top" = "foot",
  ) {}

  /** A dashed upright line. */
  rule(x: number, label: string, hue: Colour): void {
    const { ctx, bbox } = this.plot;
    const at = this.plot.valToPos(x, "x", true);
    ctx.save();
    ctx.strokeStyle = colour(hue);
    ctx.lineWidth = 1.5 * uPlot.pxRatio;
    ctx.setLineDash([4 * uPlot.pxRatio, 3 * uPlot.pxRatio]);
    ctx.beginPath();
    ctx.moveTo(at, bbox.top);
    ctx.lineTo(at, bbox.top + bbox.height);
    ctx.stroke();
    ctx.restore();
    this.write(at, label, hue, "before");
  }

  /** A break or a repair, on a chart over episodes. */
  change({ actuator, breaks, episodes }: Change): void {
    const label = `${actuator} ${breaks ? "breaks" : "repaired"}`;
    this.rule(episodes + 0.5, label, breaks ? "ink" : "muted");
  }

  /** Shades the time from a damage to the recovery from it. */
  latency({ damage, episodes: latency }: Repair, hue: Colour): void {
    const episodes = numberOf(latency.value);
    if (episodes === undefined) return;
    const { ctx, bbox } = this.plot;
    const place = (after: number): number => this.plot.valToPos(damage.episodes + after, "x", true);
    ctx.save();
    ctx.fillStyle = `${colour(hue)}1f`;
    ctx.fillRect(place(0.5), bbox.top, place(episodes) - place(0.5), bbox.height);
    ctx.restore();
    this.write(place(episodes), `recovered in ${episodes}`, hue, "after");
  }

  /** Writes beside `at`, on the other side if the chart ends first. */
  private write(at: number, text: string, hue: Colour, side: "before" | "after"): void {
    const { ctx, bbox } = this.plot;
    const size = 12 * uPlot.pxRatio;
    ctx.save();
    ctx.font = `600 ${size}px ${getComputedStyle(document.body).fontFamily}`;
    const width = ctx.measureText(text).width + size;
    const isAfter = side === "after" ? at + width < bbox.left + bbox.width : at - width < bbox.left;
    const [left, right] = isAfter ? [at, at + width] : [at - width, at];
    const inTheWay = this.labels.filter((other) => other.left < right && left < other.right);
    const row = [...Array(ROWS).keys()].find((row) => inTheWay.every((other) => other.row !== row));
    if (row !== undefined) {
      this.labels.push({ row, left, right });
      const inset = size * (0.8 + 1.2 * row);
      const [x, y] = [
        left + size / 2,
        bbox.top + (this.edge === "top" ? inset : bbox.height - inset),
      ];
      ctx.textAlign = "left";
      ctx.textBaseline = "middle";
      // An outline in the card's colour keeps it legible over a curve.
      ctx.strokeStyle = colour("card");
      ctx.lineWidth = size / 3;
      ctx.lineJoin = "round";
      ctx.setLineDash([]);
      ctx.strokeText(text, x, y);
      ctx.fillStyle = colour(hue);
      ctx.fillText(text, x, y);
    }
    ctx.restore();
  }
}
