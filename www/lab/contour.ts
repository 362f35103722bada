/** A straight piece of a line, from one point to another. */
export type Piece = [x1: number, y1: number, x2: number, y2: number];

/**
 * Where a field on a grid passes through 0, by marching squares. `at` gives the field at the points
 * `xs` × `ys`, and a square with a corner that has no value is left out.
 */
export function zeroLine(
  xs: number[],
  ys: number[],
  at: (x: number, y: number) => number | undefined,
): Piece[] {
  const spans = (ends: number[]): [number, number][] =>
    ends.slice(1).map((end, place) => [ends[place] ?? 0, end]);
  return spans(xs).flatMap(([left, right]) =>
    spans(ys).flatMap(([low, high]) => {
      const corners = [
        [left, low],
        [right, low],
        [right, high],
        [left, high],
      ].map(([x = 0, y = 0]) => ({ x, y, value: at(x, y) ?? Number.NaN }));
      if (corners.some(({ value }) => Number.isNaN(value))) return [];
      const crossings = corners.flatMap((from, place) => {
        const to = corners[(place + 1) % 4] ?? from;
        const share = from.value / (from.value - to.value);
        return from.value > 0 === to.value > 0
          ? []
          : [from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)];
      });
      return [crossings.slice(0, 4), crossings.slice(4)].filter(
        (piece): piece is Piece => piece.length === 4,
      );
    }),
  );
}
