import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Wiring } from "../../pkg/phiscope";
import { heatImage } from "../ui/heat";
import { isDark } from "../ui/theme";

/** The recurrent matrix, in which blocks show as squares along the diagonal. */
export function WiringPicture({ wiring }: { wiring: Wiring | null }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const pointed = useSignal("");
  const { size = 1, units = 1, cells = [] } = wiring ?? {};

  useEffect(() => {
    const largest = cells.reduce((most, cell) => Math.max(most, Math.abs(cell)), Number.MIN_VALUE);
    // The square root lets faint weights, such as the mean field's, be seen.
    const shade = (weight = 0): number => Math.sign(weight) * Math.sqrt(Math.abs(weight) / largest);
    const image = heatImage(size, size, (x, y) => shade(cells[y * size + x]));
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [wiring, isDark.value]);

  const point = ({ offsetX, offsetY }: PointerEvent): void => {
    const side = canvas.current?.clientWidth ?? 1;
    const cell = (offset: number): number =>
      Math.max(0, Math.min(size - 1, Math.floor((offset / side) * size)));
    const [x, y] = [cell(offsetX), cell(offsetY)];
    const unit = (index: number): string =>
      `${Math.ceil((index * units) / size) + 1}${size < units ? "…" : ""}`;
    pointed.value = `${unit(x)} → ${unit(y)}: ${cells[y * size + x]?.toFixed(3)}`;
  };

  return (
    <section class="card">
      <h2>The wiring, W</h2>
      <p class="help">Each dot is a weight from one unit to another. Blocks show as squares.</p>
      <div class="matrix">
        <span class="axis-y">to unit 1 … {units}</span>
        <canvas
          ref={canvas}
          width={size}
          height={size}
          role="img"
          aria-label={`The recurrent weights of ${units} units`}
          onPointerMove={point}
          onPointerLeave={() => {
            pointed.value = "";
          }}
        />
        <span class="axis-x">from unit 1 … {units}</span>
      </div>
      <p class="scale">
        negative <i /> positive <output>{pointed}</output>
      </p>
    </section>
  );
}
