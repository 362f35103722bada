// Units stand on a circle of radius 1, clockwise from the top.

export type Point = [number, number];

export const RADIUS = 0.16;
/** How far a wire bows, so that the wire back is seen beside it. */
const BOW = 0.13;

export function placeOf(unit: number, units: number): Point {
  const angle = (2 * Math.PI * unit) / units;
  return units === 1 ? [0, 0] : [Math.sin(angle), -Math.cos(angle)];
}

function towards([x, y]: Point, [toX, toY]: Point, length: number): Point {
  const share = length / (Math.hypot(toX - x, toY - y) || 1);
  return [x + share * (toX - x), y + share * (toY - y)];
}

/** A wire's curve, its arrowhead, and its middle. */
export function curveOf(
  from: number,
  to: number,
  units: number,
): { line: string; head: string; middle: Point } {
  const [start, end] = [placeOf(from, units), placeOf(to, units)];
  const angle = (2 * Math.PI * from) / units;
  const outwards = (turn: number): Point => [
    start[0] + 0.58 * Math.sin(angle + turn),
    start[1] - 0.58 * Math.cos(angle + turn),
  ];
  const bowed = (share: number): Point => {
    const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
    const bow = BOW / Math.hypot(dx, dy);
    return [start[0] + share * dx + bow * dy, start[1] + share * dy - bow * dx];
  };
  const [first, second] =
    from === to ? [outwards(-0.6), outwards(0.6)] : [bowed(0.35), bowed(0.65)];
  const [tail, tip, neck] = [
    towards(start, first, RADIUS),
    towards(end, second, RADIUS + 0.02),
    towards(end, second, RADIUS + 0.12),
  ];
  const [dx, dy] = [0.45 * (tip[1] - neck[1]), 0.45 * (neck[0] - tip[0])];
  const middle = (axis: 0 | 1): number =>
    (tail[axis] + 3 * first[axis] + 3 * second[axis] + neck[axis]) / 8;
  return {
    line: `M${tail}C${first} ${second} ${neck}`,
    head: `M${tip}L${neck[0] + dx} ${neck[1] + dy}L${neck[0] - dx} ${neck[1] - dy}z`,
    middle: [middle(0), middle(1)],
  };
}
