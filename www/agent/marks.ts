import uPlot from "uplot";
import type { Change, Repair } from "../../pkg/phiscope";
import { type Colour, colour } from "../ui/theme";

/** A dashed upright line at `x`, with a label to its left. `row` counts lines of text from the foot. */
export function rule(plot: uPlot, x: number, label: string, hue: Colour, row = 0): void {
  const { ctx, bbox } = plot;
  const at = plot.valToPos(x, "x", true);
  ctx.save();
  ctx.strokeStyle = colour(hue);
  ctx.lineWidth = 1.5 * uPlot.pxRatio;
  ctx.setLineDash([4 * uPlot.pxRatio, 3 * uPlot.pxRatio]);
  ctx.beginPath();
  ctx.moveTo(at, bbox.top);
  ctx.lineTo(at, bbox.top + bbox.height);
  ctx.stroke();
  ctx.restore();
  write(plot, at, label, hue, row);
}

/** Marks each break and repair on a chart over episodes. */
export function markChanges(plot: uPlot, changes: Change[]): void {
  changes.forEach(({ actuator, breaks, episodes }, index) => {
    const label = `${actuator} ${breaks ? "breaks" : "is put right"}`;
    rule(plot, episodes + 0.5, label, breaks ? "ink" : "muted", index % 4);
  });
}

/** Shades the time from each damage to the recovery from it. */
export function markLatencies(plot: uPlot, repairs: Repair[], hue: Colour): void {
  const { ctx, bbox } = plot;
  repairs.forEach(({ damage, episodes }, index) => {
    if (episodes === null) return;
    const place = (after: number): number => plot.valToPos(damage.episodes + after, "x", true);
    ctx.save();
    ctx.fillStyle = `${colour(hue)}1f`;
    ctx.fillRect(place(0.5), bbox.top, place(episodes) - place(0.5), bbox.height);
    ctx.restore();
    write(plot, place(episodes), `recovered in ${episodes}`, hue, index % 4, "after");
  });
}

/** Writes beside `at`, on the other side if there is no room. */
function write(
  plot: uPlot,
  at: number,
  text: string,
  hue: Colour,
  row: number,
  side?: "after",
): void {
  const { ctx, bbox } = plot;
  const size = 12 * uPlot.pxRatio;
  ctx.save();
  ctx.font = `600 ${size}px ${getComputedStyle(document.body).fontFamily}`;
  const room = ctx.measureText(text).width + size / 2;
  const after = side ? at + room < bbox.left + bbox.width : at - room < bbox.left;
  const [x, y] = [
    after ? at + size / 2 : at - room,
    bbox.top + bbox.height - size * (0.4 + 1.2 * row),
  ];
  ctx.textAlign = "left";
  ctx.textBaseline = "alphabetic";
  // An outline in the card's colour keeps it legible over a curve.
  ctx.strokeStyle = colour("card");
  ctx.lineWidth = size / 4;
  ctx.lineJoin = "round";
  ctx.setLineDash([]);
  ctx.strokeText(text, x, y);
  ctx.fillStyle = colour(hue);
  ctx.fillText(text, x, y);
  ctx.restore();
}
