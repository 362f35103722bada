import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Actuator, Passage, Place, Plan, Walker } from "../../pkg/later";
import { ARROWS, HEADINGS } from "./words";

// One unit is one square, and a square's centre is at its coordinates.

/** How far outside the squares' centres the passage is drawn. */
const ROUND = 0.74;

interface Props {
  plan: Plan;
  walker: Walker;
  broken: Actuator[];
  /** Is told about the square under the pointer. */
  pointed: Signal<string>;
}

export function Grid({ plan, walker, broken, pointed }: Props): JSX.Element {
  const { side, start, goal, passage, moves } = plan;
  const squares = Array.from({ length: side * side }, (_, index) => ({
    place: { x: index % side, y: Math.floor(index / side) },
    chances: walker.policy[index] ?? [],
  }));
  const arrows = (areBroken: boolean): string =>
    squares
      .flatMap(({ place, chances }) =>
        moves.map((move, index) =>
          broken.includes(move) === areBroken ? arrow(place, move, chances[index] ?? 0) : "",
        ),
      )
      .join("");
  const tell = ({ place, chances }: (typeof squares)[number]): void => {
    const odds = moves.map((move, i) => `${ARROWS[move]} ${Math.round(100 * (chances[i] ?? 0))} %`);
    pointed.value = `(${place.x}, ${place.y}): ${chances.some(Boolean) ? odds.join("  ") : "no move made"}`;
  };
  const [corner, extent] = [-ROUND - 0.1, side + ROUND - 0.35];
  return (
    <svg
      class="grid"
      viewBox={`${corner} ${corner} ${extent} ${extent}`}
      role="img"
      aria-label={`A world, with the agent ${isAt(walker.place, goal) ? "at" : "on its way to"} the goal`}
      onPointerLeave={() => {
        pointed.value = "";
      }}
    >
      {squares.map((square, index) => (
        <rect
          key={index}
          class={
            isAt(square.place, goal) ? "goal" : isAt(square.place, start) ? "start" : undefined
          }
          x={square.place.x - 0.48}
          y={square.place.y - 0.48}
          width={0.96}
          height={0.96}
          rx={0.1}
          onPointerMove={() => tell(square)}
        />
      ))}
      <path class="star" d={star(goal)} />
      {passage && <path class="passage" d={`M${wayRound(passage)}`} />}
      {passage && <path class="mouth" d={`M${passage.to.x} -.42l.17 -.24h-.34z`} />}
      <path class="trail" d={trail(walker, passage)} />
      <path class="arrows" d={arrows(false)} />
      <path class="arrows broken" d={arrows(true)} />
      <circle
        class={walker.tried && broken.includes(walker.tried) ? "walker stuck" : "walker"}
        r={0.22}
        style={{ transform: `translate(${walker.place.x}px, ${walker.place.y}px)` }}
      />
    </svg>
  );
}

function isAt(place: Place, other: Place): boolean {
  return place.x === other.x && place.y === other.y;
}

/** A triangle whose area is in proportion to the chance. */
function arrow({ x, y }: Place, move: Actuator, chance: number): string {
  if (chance < 0.01) return "";
  const [[dx, dy], size] = [HEADINGS[move], Math.sqrt(chance)];
  const point = (along: number, across: number): string =>
    `${(x + dx * along - dy * across).toFixed(2)} ${(y + dy * along + dx * across).toFixed(2)}`;
  const base = 0.2 - 0.2 * size;
  return `M${point(base, 0.2 * size)}L${point(base + 0.42 * size, 0)}L${point(base, -0.2 * size)}z`;
}

function star({ x, y }: Place): string {
  const points = Array.from({ length: 10 }, (_, index) => {
    const [angle, radius] = [(Math.PI * index) / 5, index % 2 ? 0.16 : 0.38];
    return `${x + radius * Math.sin(angle)} ${y - radius * Math.cos(angle)}`;
  });
  return `M${points.join("L")}z`;
}

/** Out by the left wall, and in from above. */
function wayRound({ from, to }: Passage): string {
  return `-.48 ${from.y}H${-ROUND}V${-ROUND}H${to.x}V-.6`;
}

function trail({ trail, place }: Walker, passage: Passage | null): string {
  const stops = [...trail, place].map((stop, index) => {
    const before = trail[index - 1];
    const leapt = passage && before && isAt(before, passage.from) && isAt(stop, passage.to);
    return `${leapt ? `${wayRound(passage)}L` : ""}${stop.x} ${stop.y}`;
  });
  return `M${stops.join("L")}`;
}
