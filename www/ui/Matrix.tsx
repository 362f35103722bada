import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { heatImage } from "./heat";
import { isDark } from "./theme";

interface Props {
  description: string;
  size: number;
  /** From −1 to 1. */
  shade: (x: number, y: number) => number;
  /** What to show of the cell under the pointer. */
  say: (x: number, y: number) => string;
  /** What the two ends of the key stand for. */
  ends?: [string, string];
  xLabel: string;
  yLabel: string;
  /** The rows and columns before which a line is drawn. */
  dividers?: number[];
}

/** A square matrix as a picture, with its key. */
export function Matrix(props: Props): JSX.Element {
  const { size, shade, ends = ["negative", "positive"] } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const pointed = useSignal("");
  useEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(heatImage(size, size, shade), 0, 0);
  }, [size, shade, isDark.value]);

  const point = ({ offsetX, offsetY }: PointerEvent): void => {
    const side = canvas.current?.clientWidth ?? 1;
    const cell = (offset: number): number =>
      Math.max(0, Math.min(size - 1, Math.floor((offset / side) * size)));
    pointed.value = props.say(cell(offsetX), cell(offsetY));
  };
  return (
    <>
      <div class="matrix">
        <span class="axis-y">{props.yLabel}</span>
        <div>
          <canvas
            ref={canvas}
            width={size}
            height={size}
            role="img"
            aria-label={props.description}
            onPointerMove={point}
            onPointerLeave={() => {
              pointed.value = "";
            }}
          />
          <svg viewBox={`0 0 ${size} ${size}`} aria-hidden="true">
            <path d={props.dividers?.map((at) => `M${at} 0v${size}M0 ${at}h${size}`).join("")} />
          </svg>
        </div>
        <span class="axis-x">{props.xLabel}</span>
      </div>
      <p class="scale">
        {ends[0]} <i /> {ends[1]} <output>{pointed}</output>
      </p>
    </>
  );
}
