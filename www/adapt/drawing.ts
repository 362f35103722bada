// One agent's picture, for the stage and for a clip alike. One unit is one square of the world.
import type { Actuator, Cell, Place, Scene, Sight } from "../../pkg/later";
import { ACTUATORS, COLOURS, HEADINGS } from "../agent/words";
import { type Colour, colour } from "../ui/theme";
import { said } from "./words";

/** The world is on the left, and the agent's picture of its body on the right. */
export const [WIDTH, HEIGHT] = [8, 5.7];
const TOP = 0.6;
const TRAIL = 6;
/** An event is announced for this many steps. */
const NEWS_STEPS = 8;

type Context = CanvasRenderingContext2D;

/** Draws the last of the scenes, `share` of the way through its move. */
export function drawAgent(
  pen: Context,
  scenes: Scene[],
  index: number,
  label: string,
  share: number,
): void {
  const recent = scenes.slice(-TRAIL - 1).flatMap(({ agents }) => agents.slice(index, index + 1));
  const [cell, sight] = recent.at(-1) ?? [];
  if (!cell || !sight) return;
  pen.fillStyle = colour("card");
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  pen.lineCap = pen.lineJoin = "round";
  write(pen, label, [0.05, 0.3], 0.32, COLOURS[cell], "left");
  write(pen, `${sight.goals_reached} goals`, [sight.side, 0.3], 0.27, "muted", "right");

  pen.save();
  pen.translate(0.5, TOP + 0.5);
  drawWorld(
    pen,
    recent.map(([, own]) => own),
    cell,
    share,
  );
  pen.restore();
  drawBody(pen, sight, cell);

  const news = scenes.slice(-NEWS_STEPS).findLast(({ events }) => events.length > 0);
  if (!news) return;
  box(pen, [0.04, TOP + 0.04, sight.side - 0.08, sight.side - 0.08], undefined, "orange", 0.08);
  box(pen, [0.04, TOP - 0.1, sight.side - 0.08, 0.42], "orange");
  write(pen, news.events.map(said).join(", "), [sight.side / 2, TOP + 0.12], 0.26, "card");
}

function drawWorld(pen: Context, sights: Sight[], cell: Cell, share: number): void {
  const [now, before] = [sights.at(-1) as Sight, sights.at(-2)];
  const { side } = now;
  for (let square = 0; square < side * side; square++) {
    box(
      pen,
      [(square % side) - 0.47, Math.floor(square / side) - 0.47, 0.94, 0.94],
      "page",
      "line",
    );
  }
  // The goal moves on only once the agent has arrived.
  const goal = share < 1 && before ? before.goal : now.goal;
  write(pen, "★", [goal.x, goal.y + 0.03], 0.8, "green");

  pen.beginPath();
  pen.rect(-0.5, -0.5, side, side);
  pen.clip();
  for (const [age, sight] of sights.toReversed().entries()) {
    const [from, to] = [backFrom(sight, 1), backFrom(sight, age === 0 ? 1 - share : 0)];
    pen.globalAlpha = 0.35 * (1 - age / (TRAIL + 1));
    aroundTheWorld(pen, side, () => line(pen, [from.x, from.y], [to.x, to.y], COLOURS[cell], 0.2));
  }
  pen.globalAlpha = 1;

  // An actuator that does nothing only nudges the agent.
  const [dx, dy] = HEADINGS[now.action];
  const nudge = moveOf(now) ? 0 : 0.2 * Math.sin(Math.PI * share);
  const { x, y } = backFrom(now, 1 - share);
  aroundTheWorld(pen, side, () => {
    const [left, top] = [x + dx * nudge, y + dy * nudge];
    box(
      pen,
      [left - 0.31, top - 0.31, 0.62, 0.62],
      COLOURS[cell],
      now.is_useful ? "card" : "orange",
      0.09,
      0.31,
    );
    arrow(pen, [left, top], now.action, 0.17, "card");
  });
}

/** For each actuator, the moves that the agent expects of it. */
function drawBody(pen: Context, sight: Sight, cell: Cell): void {
  const [x, y, size] = [6.55, TOP + 2.6, 0.9];
  write(pen, "What it thinks that", [x, TOP + 0.3], 0.24, "muted");
  write(pen, "each actuator does", [x, TOP + 0.6], 0.24, "muted");
  for (const [place, actuator] of ACTUATORS.entries()) {
    const [dx, dy] = HEADINGS[actuator];
    const centre: [number, number] = [x + dx * size, y + dy * size];
    const chances = sight.self_model[place] ?? [];
    const truth = sight.body[place];
    const isRight = (chances[truth ? ACTUATORS.indexOf(truth) : ACTUATORS.length] ?? 0) > 0.5;
    box(
      pen,
      [centre[0] - 0.43, centre[1] - 0.43, 0.86, 0.86],
      "page",
      isRight ? "line" : "orange",
      isRight ? 0.03 : 0.07,
    );
    write(pen, actuator, [centre[0], centre[1] + 0.3], 0.19, "muted");
    for (const [move, chance] of chances.entries()) {
      pen.globalAlpha = chance;
      const direction = ACTUATORS[move];
      if (direction) arrow(pen, [centre[0], centre[1] - 0.1], direction, 0.21, COLOURS[cell]);
      else write(pen, "✕", [centre[0], centre[1] - 0.08], 0.5, "ink");
    }
    pen.globalAlpha = 1;
  }
  write(pen, "An orange frame", [x, TOP + 4.4], 0.21, "muted");
  write(pen, "marks a mistake.", [x, TOP + 4.68], 0.21, "muted");
}

function moveOf({ body, action }: Sight): Actuator | null {
  return body[ACTUATORS.indexOf(action)] ?? null;
}

/** Where the agent was, with that much of its move still to make. */
function backFrom(sight: Sight, left: number): Place {
  const move = moveOf(sight);
  const [dx, dy] = move ? HEADINGS[move] : [0, 0];
  return { x: sight.place.x - left * dx, y: sight.place.y - left * dy };
}

/** What leaves by one edge comes in by the other. */
function aroundTheWorld(pen: Context, side: number, draw: () => void): void {
  for (const [dx, dy] of [[0, 0], ...Object.values(HEADINGS)] as [number, number][]) {
    pen.save();
    pen.translate(dx * side, dy * side);
    draw();
    pen.restore();
  }
}

function box(
  pen: Context,
  place: [number, number, number, number],
  fill?: Colour,
  edge?: Colour,
  width = 0.03,
  radius = 0.1,
): void {
  pen.beginPath();
  pen.roundRect(...place, radius);
  if (fill) {
    pen.fillStyle = colour(fill);
    pen.fill();
  }
  if (!edge) return;
  [pen.strokeStyle, pen.lineWidth] = [colour(edge), width];
  pen.stroke();
}

function line(
  pen: Context,
  from: [number, number],
  to: [number, number],
  hue: Colour,
  width: number,
): void {
  [pen.strokeStyle, pen.lineWidth] = [colour(hue), width];
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  pen.stroke();
}

function arrow(
  pen: Context,
  [x, y]: [number, number],
  way: Actuator,
  size: number,
  hue: Colour,
): void {
  const [dx, dy] = HEADINGS[way].map((part) => part * size) as [number, number];
  const tails: [number, number][] = [
    [-dx, -dy],
    [0.3 * dx + 0.7 * dy, 0.3 * dy + 0.7 * dx],
    [0.3 * dx - 0.7 * dy, 0.3 * dy - 0.7 * dx],
  ];
  for (const [right, down] of tails)
    line(pen, [x + right, y + down], [x + dx, y + dy], hue, 0.4 * size);
}

function write(
  pen: Context,
  text: string,
  at: [number, number],
  size: number,
  hue: Colour,
  align: CanvasTextAlign = "center",
): void {
  pen.save();
  pen.translate(...at);
  // Browsers round a font that is under a pixel.
  pen.scale(size / 32, size / 32);
  pen.font = "600 32px Inter, system-ui, sans-serif";
  [pen.fillStyle, pen.textAlign, pen.textBaseline] = [colour(hue), align, "middle"];
  pen.fillText(text, 0, 0);
  pen.restore();
}
