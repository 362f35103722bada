import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { type Colour, colour, isDark } from "./theme";
import { uPlot } from "./uplot";

export interface Line {
  label: string;
  colour: Colour;
  /** One for each x. A null is a gap; an undefined is bridged. */
  values: (number | null | undefined)[];
  /** A line, a line with dots (the default), a dashed line, large dots alone, or a band's edge. */
  style?: "line" | "dots" | "dashed" | "marker" | "edge";
}

interface Props {
  /** What the chart shows, for those who cannot see it. */
  description: string;
  x: number[];
  lines: Line[];
  xLabel: string;
  yLabel: string;
  height?: number;
  logX?: boolean;
  logY?: boolean;
  yRange?: [number, number];
  /** Decimals of the values under the pointer. */
  digits?: number;
  /** Pairs of indices into `lines`, upper then lower, to shade between. */
  bands?: [number, number][];
  /** Draws more on the finished chart. */
  decorate?: (plot: uPlot) => void;
}

/** A line chart with labelled axes, and a legend that shows the values under the pointer. */
export function Chart(props: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(undefined);
  const latest = useRef(props);
  latest.current = props;

  // Only a change of shape makes a new chart. New values are drawn into the old one.
  const { x, lines, description, decorate: _, ...layout } = props;
  const shape = JSON.stringify([
    layout,
    isDark.value,
    lines.map((l) => [l.label, l.colour, l.style]),
  ]);
  const data: [number[], ...Line["values"][]] = [x, ...lines.map(({ values }) => values)];
  useLayoutEffect(() => {
    const element = frame.current as HTMLDivElement;
    const made = new uPlot(options(latest, element.clientWidth), data, element);
    const resizer = new ResizeObserver(() => {
      const width = element.clientWidth;
      if (width !== made.width) made.setSize({ width, height: made.height });
    });
    resizer.observe(element);
    plot.current = made;
    return () => {
      resizer.disconnect();
      made.destroy();
    };
  }, [shape]);
  useEffect(() => {
    // Drawing is slow, and a slider's move changes few charts. A decoration may draw on anything.
    if (props.decorate || !isSame(data, plot.current?.data)) plot.current?.setData(data);
  });

  return <div ref={frame} class="chart" role="img" aria-label={description} />;
}

function isSame(data: Line["values"][], drawn: uPlot.AlignedData | undefined): boolean {
  return data.every((values, line) => {
    const before = drawn?.[line];
    return values.length === before?.length && values.every((value, at) => value === before[at]);
  });
}

function options(latest: { current: Props }, width: number): uPlot.Options {
  const {
    lines,
    xLabel,
    yLabel,
    height = 170,
    logX,
    logY,
    yRange,
    digits = 2,
    bands = [],
  } = latest.current;
  const font = `12px ${getComputedStyle(document.body).fontFamily}`;
  const axis: uPlot.Axis = {
    stroke: colour("muted"),
    font,
    labelFont: font,
    labelSize: 18,
    ticks: { show: false },
    grid: { stroke: colour("line"), width: 1 },
    values: (_, ticks) => ticks.map((tick) => (tick === null ? "" : compact(tick))),
  };
  const series = lines.map(({ label, colour: name, style = "dots" }): uPlot.Series => {
    const stroke = colour(name);
    return {
      label,
      stroke,
      width: { line: 2, dots: 2, dashed: 1.5, marker: 2, edge: 0 }[style],
      class: style,
      dash: style === "dashed" ? [5, 4] : [],
      ...(style === "marker" && { paths: () => null }),
      points: {
        show: style === "dots" || style === "marker",
        size: style === "marker" ? 11 : 5,
        fill: style === "marker" ? colour("card") : stroke,
        width: style === "marker" ? 2.5 : 1,
      },
      value: (_, value) => (logY ? value?.toPrecision(digits) : value?.toFixed(digits)) ?? "",
    };
  });
  return {
    width,
    height,
    padding: [10, 14, 0, 0],
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { time: false, distr: logX ? 3 : 1, log: 2, ...(logX && { range: (_, a, b) => [a, b] }) },
      y: { distr: logY ? 3 : 1, ...(yRange && { range: yRange }) },
    },
    axes: [
      { ...axis, label: xLabel, size: 24, space: 45, gap: 4 },
      { ...axis, label: yLabel, size: 44, space: 28, gap: 4 },
    ],
    series: [
      { label: xLabel, value: (_, value) => (value === null ? "" : compact(value)) },
      ...series,
    ],
    bands: bands.map(([upper, lower]) => ({
      series: [upper + 1, lower + 1],
      fill: `${series[upper]?.stroke}33`,
    })),
    hooks: { draw: [(plot) => latest.current.decorate?.(plot)] },
  };
}

const FIVE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 5 });

export function compact(value: number): string {
  if (value !== 0 && Math.abs(value) < 0.001) return value.toExponential(0);
  return FIVE_DIGITS.format(value);
}
