import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Drawing } from "../../pkg/signal";
import { colour, isDark, prefersStillness } from "../ui/theme";

/** In the canvases' own pixels. */
const [WIDTH, HEIGHT, MARGIN] = [900, 560, 16];
const STEPS_A_SECOND = 90;
/** The newest steps are drawn bold. */
const TAIL = 14;

type Path = [x: number[], y: number[]];

/** The truth and a free run side by side, each drawn step by step in the space of its own values. */
export function Orbits({ drawing }: { drawing: Drawing }): JSX.Element {
  const canvases = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const playing = useSignal(!prefersStillness.value);
  const clock = useRef(0);
  const { axes, paths } = planeOf(drawing);

  useEffect(() => {
    const colours = { truth: colour("blue"), own: colour("orange") };
    const paint = (): void => {
      for (const [place, path] of paths.entries()) {
        const context = canvases[place]?.current?.getContext("2d");
        const step =
          playing.value || clock.current > 0
            ? Math.floor(clock.current) % (path[0].length || 1)
            : undefined;
        if (context) draw(context, path, paths[0], step, place === 0 ? colours.truth : colours.own);
      }
    };
    let [frame, last] = [0, performance.now()];
    const advance = (now: number): void => {
      clock.current += (Math.max(0, now - last) * STEPS_A_SECOND) / 1000;
      last = now;
      paint();
      frame = requestAnimationFrame(advance);
    };
    paint();
    if (playing.value) frame = requestAnimationFrame(advance);
    return () => cancelAnimationFrame(frame);
  }, [drawing, playing.value, isDark.value]);

  return (
    <section class="card wide orbits">
      <h2>
        The reservoir draws it unaided
        <button
          type="button"
          onClick={() => {
            playing.value = !playing.value;
          }}
        >
          {playing.value ? "Pause" : "Play"}
        </button>
      </h2>
      <div>
        {["The truth", "The reservoir, fed only its own forecasts"].map((title, place) => (
          <figure key={title}>
            <figcaption>{title}</figcaption>
            <span class="axis-y">{axes[1]}</span>
            <canvas
              ref={canvases[place]}
              width={WIDTH}
              height={HEIGHT}
              role="img"
              aria-label={`${title}: ${axes[1]} against ${axes[0]}`}
            />
            <span class="axis-x">{axes[0]}</span>
          </figure>
        ))}
      </div>
    </section>
  );
}

/** The first variable against the last. One variable alone is set against its own past. */
function planeOf({ names, truth, forecasts }: Drawing): { axes: string[]; paths: [Path, Path] } {
  const [first = "", last = ""] = [names[0], names.at(-1)];
  const delay = names.length > 1 ? 0 : quarterTurn(truth[0] ?? []);
  const pathOf = (columns: number[][]): Path => [
    columns[0]?.slice(delay) ?? [],
    columns.at(-1) ?? [],
  ];
  const earlier = `${first}, ${delay === 1 ? "a step" : `${delay} steps`} earlier`;
  return { axes: [first, delay ? earlier : last], paths: [pathOf(truth), pathOf(forecasts)] };
}

/** The first delay at which a signal tells nothing of itself, which opens its loops widest. */
function quarterTurn(values: number[]): number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const likeness = (delay: number): number =>
    values
      .slice(delay)
      .reduce((sum, value, step) => sum + (value - mean) * ((values[step] ?? 0) - mean), 0);
  let delay = 1;
  while (delay < values.length / 10 && likeness(delay) > 0) delay++;
  return delay;
}

/** Both pictures have the truth's scale, so a run that diverges leaves its frame. */
function draw(
  context: CanvasRenderingContext2D,
  path: Path,
  truth: Path,
  step: number | undefined,
  stroke: string,
): void {
  const [toX, toY] = [WIDTH, HEIGHT].map((size, axis) => {
    const [low, high] = [Math.min(...(truth[axis] ?? [])), Math.max(...(truth[axis] ?? []))];
    return (value = 0): number => MARGIN + ((size - 2 * MARGIN) * (value - low)) / (high - low);
  }) as [(value?: number) => number, (value?: number) => number];
  const trace = (from: number, to: number, lineWidth: number, globalAlpha: number): void => {
    Object.assign(context, {
      lineWidth,
      globalAlpha,
      strokeStyle: stroke,
      lineCap: "round",
      lineJoin: "round",
    });
    context.beginPath();
    for (let at = Math.max(0, from); at <= to; at++)
      context.lineTo(toX(path[0][at]), HEIGHT - toY(path[1][at]));
    context.stroke();
  };
  context.clearRect(0, 0, WIDTH, HEIGHT);
  // The whole path is there from the start, so that a change of settings shows at once.
  trace(0, path[0].length - 1, 1.5, step === undefined ? 0.9 : 0.4);
  if (step === undefined) return;
  trace(step - TAIL, step, 5, 1);
  trace(step - 1, step, 13, 1);
}
