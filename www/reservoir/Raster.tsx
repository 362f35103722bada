import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Trace } from "../../pkg/phiscope";
import { heatImage } from "../ui/heat";
import { isDark, prefersStillness } from "../ui/theme";

/** In CSS pixels. `styles/reservoir.css` scrolls the strip. */
const COLUMN = 12;
const HEIGHT = 128;
const CHARACTERS_A_SECOND = 4;

/** The state, a column to a character, scrolling under the text that drives it. */
export function Raster({ trace }: { trace: Trace | null }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const playing = useSignal(!prefersStillness.value);
  const pointed = useSignal("");
  const { text = " ", units = [0], states = [] } = trace ?? {};

  useEffect(() => {
    const image = heatImage(text.length, units.length, (x, y) => states[x * units.length + y] ?? 0);
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [trace, isDark.value]);

  const point = ({ offsetX, offsetY }: PointerEvent): void => {
    const [x, y] = [Math.floor(offsetX / COLUMN), Math.floor((offsetY / HEIGHT) * units.length)];
    const [state, unit] = [states[x * units.length + y], units[y]];
    if (state === undefined || unit === undefined) return;
    pointed.value = `unit ${unit + 1} after “${text[x]}”: ${state.toFixed(2)}`;
  };

  const width = text.length * COLUMN;
  const scrolling = {
    width: `${width}px`,
    animationDuration: `${text.length / CHARACTERS_A_SECOND}s`,
    animationPlayState: playing.value ? "running" : "paused",
  };
  return (
    <section class="card wide">
      <h2>
        The state, letter by letter
        <button
          type="button"
          onClick={() => {
            playing.value = !playing.value;
          }}
        >
          {playing.value ? "Pause" : "Play"}
        </button>
      </h2>
      <div class="raster">
        <span class="axis-y">{units.length} units</span>
        <div class="window" role="img" aria-label="Each unit's state under the text that drives it">
          <div class="strip" style={scrolling}>
            <div class="letters" style={{ letterSpacing: `calc(${COLUMN}px - 1ch)` }}>
              {text}
            </div>
            <canvas
              ref={canvas}
              width={text.length}
              height={units.length}
              style={{ width: `${width}px`, height: `${HEIGHT}px` }}
              onPointerMove={point}
              onPointerLeave={() => {
                pointed.value = "";
              }}
            />
          </div>
        </div>
      </div>
      <p class="scale">
        −1 <i /> +1 <output>{pointed}</output>
      </p>
    </section>
  );
}
