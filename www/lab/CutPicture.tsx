import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Report, Wiring } from "../../pkg/phiscope";
import { colour, isDark } from "../ui/theme";

/** In the canvas's own pixels. */
const SIZE = 600;
const RADIUS = 262;
/** Each side stands so far from the cut. */
const GAP = 22;
const WIRES_A_FRAME = 200;

type Point = [number, number];

interface Props {
  wiring: Wiring | null;
  report: Report | undefined;
}

/** The units on a circle that is opened at the weakest cut, and the wires between them. */
export function CutPicture({ wiring, report }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const bridges = bridgesOf(report);
  useEffect(() => {
    const context = canvas.current?.getContext("2d");
    context?.clearRect(0, 0, SIZE, SIZE);
    if (!context || !wiring) return;
    const drawing = draw(context, wiring, bridges.length > 0);
    let frame = 0;
    const goOn = (): void => {
      if (!drawing.next().done) frame = requestAnimationFrame(goOn);
    };
    goOn();
    return () => cancelAnimationFrame(frame);
  }, [wiring, bridges.length, isDark.value]);

  const caption = wiring ? captionOf(wiring, bridges) : "";
  const place = report?.metrics.causal_cut;
  return (
    <section class="card cut">
      <h2>The weakest cut{place && ` falls ${place}`}</h2>
      <canvas
        ref={canvas}
        width={SIZE}
        height={SIZE}
        role="img"
        aria-label={`The network. ${caption}`}
      />
      <p class="help">Dots are units, and lines are wires. {caption}</p>
    </section>
  );
}

/** What joins every unit to every other, besides the wires. */
function bridgesOf(report: Report | undefined): string[] {
  const settings = report?.settings ?? {};
  return [
    Number(settings["quadratic-gain"]) > 0 && "the quadratic channel",
    Number(settings["attention-gain"]) > 0 && "attention",
    settings.variant === "mean-field" && Number(settings.blocks) > 1 && "the blocks' mean state",
  ].filter((bridge) => bridge !== false);
}

function captionOf({ sides, wires, wire_count, crossing }: Wiring, bridges: string[]): string {
  const [all, across, shown] = [wire_count, crossing, wires.length].map((count) =>
    count.toLocaleString("en"),
  );
  const sample = wires.length < wire_count ? ` Only ${shown} are drawn.` : "";
  if (sides.length === 0) return `It has ${all} wires, and no cut was measured.${sample}`;
  const others =
    bridges.length > 0
      ? ` The green hub is ${bridges.join(" and ")}, which reaches both sides.`
      : "";
  if (crossing === 0) return `None of its ${all} wires crosses the dashed cut.${others}`;
  return `${across} of its ${all} wires cross the dashed cut, in blue.${sample}${others}`;
}

/** The first side goes down the left, and the second up the right, each in its units' order. */
function positionsOf({ units, sides }: Wiring): Point[] {
  const sideOf = (unit: number): number => sides[unit] ?? Number(unit >= units / 2);
  const counts = [0, 1].map(
    (side) =>
      Array.from({ length: units }, (_, unit) => sideOf(unit)).filter((own) => own === side).length,
  );
  const placed = [0, 0];
  return Array.from({ length: units }, (_, unit) => {
    const side = sideOf(unit);
    placed[side] = (placed[side] ?? 0) + 1;
    const angle = Math.PI * (side + (placed[side] - 0.5) / (counts[side] ?? 1));
    const shift = sides.length > 0 ? (2 * side - 1) * GAP : 0;
    return [SIZE / 2 - RADIUS * Math.sin(angle) + shift, SIZE / 2 - RADIUS * Math.cos(angle)];
  });
}

/** It yields now and then, since a browser with no GPU would take several frames over it. */
function* draw(
  context: CanvasRenderingContext2D,
  wiring: Wiring,
  hasHub: boolean,
): Generator<void> {
  const [positions, middle] = [positionsOf(wiring), SIZE / 2];
  const stroke = (name: Parameters<typeof colour>[0], alpha: number, width: number): void => {
    Object.assign(context, {
      strokeStyle: colour(name),
      fillStyle: colour(name),
      globalAlpha: alpha,
      lineWidth: width,
    });
  };
  const line = (trace: () => void): void => {
    context.beginPath();
    trace();
    context.stroke();
  };
  for (const crosses of [false, true]) {
    const wires = wiring.wires.filter(
      ([from, to]) => (wiring.sides[from] !== wiring.sides[to]) === crosses,
    );
    // The fewer they are, the darker each is.
    stroke(crosses ? "blue" : "muted", Math.min(0.9, 5 / Math.sqrt(wires.length)), 1.5);
    for (const [done, [from, to]] of wires.entries()) {
      if (done % WIRES_A_FRAME === WIRES_A_FRAME - 1) yield;
      const [[ax, ay], [bx, by]] = [positions[from] as Point, positions[to] as Point];
      // A wire bows inwards, but one within a side keeps clear of the cut.
      const inward = crosses ? 0.6 : 0.72;
      line(() => {
        context.moveTo(ax, ay);
        context.quadraticCurveTo(
          middle + ((ax + bx) / 2 - middle) * inward,
          middle + ((ay + by) / 2 - middle) * inward,
          bx,
          by,
        );
      });
    }
  }
  if (wiring.sides.length > 0) {
    stroke("orange", 1, 4);
    context.setLineDash([14, 10]);
    line(() => context.rect(middle, -10, SIZE, SIZE + 20));
    context.setLineDash([]);
  }
  const dot = ([x, y]: Point, radius: number): void => {
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
  };
  if (hasHub) {
    stroke("green", 0.7, 2.5);
    for (const [x, y] of positions.filter((_, unit) => unit % Math.ceil(wiring.units / 24) === 0)) {
      line(() => {
        context.moveTo(middle, middle);
        context.lineTo(x, y);
      });
    }
    stroke("green", 1, 1);
    dot([middle, middle], 20);
  }
  stroke("ink", 1, 1);
  for (const position of positions) dot(position, Math.max(2.5, Math.min(9, 600 / wiring.units)));
}
