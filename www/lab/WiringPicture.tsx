import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import type { Wiring } from "../../pkg/phiscope";
import { Matrix } from "../ui/Matrix";

/** The recurrent matrix, in which blocks show as squares along the diagonal. */
export function WiringPicture({ wiring }: { wiring: Wiring | null }): JSX.Element {
  const { size = 1, units = 1, cells = [] } = wiring ?? {};
  const weight = (x: number, y: number): number => cells[y * size + x] ?? 0;
  const shade = useMemo(() => {
    const largest = cells.reduce((most, cell) => Math.max(most, Math.abs(cell)), Number.MIN_VALUE);
    // The square root lets faint weights, such as the mean field's, be seen.
    return (x: number, y: number): number =>
      Math.sign(weight(x, y)) * Math.sqrt(Math.abs(weight(x, y)) / largest);
  }, [wiring]);
  const unit = (index: number): string =>
    `${Math.ceil((index * units) / size) + 1}${size < units ? "…" : ""}`;

  return (
    <section class="card">
      <h2>The wiring, W</h2>
      <p class="help">Each dot is a weight from one unit to another. Blocks show as squares.</p>
      <Matrix
        description={`The recurrent weights of ${units} units`}
        size={size}
        shade={shade}
        say={(x, y) => `${unit(x)} → ${unit(y)}: ${weight(x, y).toFixed(3)}`}
        xLabel={`from unit 1 … ${units}`}
        yLabel={`to unit 1 … ${units}`}
      />
    </section>
  );
}
