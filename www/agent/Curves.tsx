import type { JSX } from "preact";
import type { Band, Tally } from "../../pkg/later";
import { Chart, type Line } from "../ui/Chart";
import { Marks } from "./marks";
import { COLOURS } from "./words";

interface Props {
  of: "return" | "phi";
  episodes: number;
  /** A tally of several seeds is drawn as a median in a band. */
  tallies: Tally[];
  /** The run whose 90 % line and repair latency are marked. */
  marked?: Tally | undefined;
  pinned?: Tally | undefined;
}

/** The return or Auto-Φ, episode by episode. */
export function Curves({ of, episodes, tallies, marked, pinned }: Props): JSX.Element {
  const isReturn = of === "return";
  const x = Array.from({ length: episodes }, (_, index) => index + 1);
  const along = (tally: Tally, part: keyof Band): Line["values"] => {
    const values = isReturn ? tally.returns[part] : tally.phis[part].map((phi) => 100 * phi);
    return x.map((_, index) => values[index] ?? null);
  };

  const lines: Line[] = [];
  const bands: [number, number][] = [];
  for (const tally of tallies.filter(({ has_phi }) => isReturn || has_phi)) {
    const line = { label: tally.label, colour: COLOURS[tally.cell] };
    if (tally.seeds > 1) {
      bands.push([lines.length, lines.length + 1]);
      lines.push({ ...line, style: "edge", values: along(tally, "high") });
      lines.push({ ...line, style: "edge", values: along(tally, "low") });
    }
    lines.push({ ...line, style: "line", values: along(tally, "median") });
  }
  if (isReturn && marked) {
    const lineAt = (episode: number): number | null =>
      marked.repairs.findLast(({ damage }) => damage.episodes < episode)?.line ?? null;
    lines.push({ label: "90 % line", colour: "ink", style: "dashed", values: x.map(lineAt) });
  }
  if (pinned && (isReturn || pinned.has_phi)) {
    lines.push({
      label: `pinned ${pinned.label}`,
      colour: "muted",
      style: "dashed",
      values: along(pinned, "median"),
    });
  }
  const isFlat = !lines.some(({ values }) => values.some(Boolean));
  return (
    <Chart
      description={`${isReturn ? "Return" : "Auto-Φ"} against the episode`}
      x={x}
      lines={lines}
      bands={bands}
      xLabel="episode"
      yLabel={isReturn ? "return" : "Auto-Φ (%)"}
      yRange={isReturn ? [-0.4, 1] : isFlat ? [-0.2, 1] : undefined}
      height={isReturn ? 210 : 170}
      decorate={(plot) => {
        const marks = new Marks(plot, isReturn ? "foot" : "top");
        for (const change of (marked ?? tallies[0])?.changes ?? []) marks.change(change);
        if (!isReturn || !marked) return;
        for (const repair of marked.repairs) marks.latency(repair, COLOURS[marked.cell]);
      }}
    />
  );
}
