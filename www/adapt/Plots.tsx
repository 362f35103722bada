import type { JSX } from "preact";
import type { Sight } from "../../pkg/later";
import { Marks } from "../agent/marks";
import { COLOURS } from "../agent/words";
import { Chart, type Line } from "../ui/Chart";
import type { AdaptSession } from "./session";
import { labelOf, said } from "./words";

/** A plot shows this many of the latest steps. */
const STEPS = 80;

interface Plot {
  title: string;
  meaning: string;
  percent(sight: Sight): number | null;
  range?: [number, number];
}

const PLOTS: Plot[] = [
  {
    title: "Useful moves",
    meaning:
      "The share of moves that shorten the way to the goal, among 64 copies that meet the same faults.",
    percent: ({ useful }) => 100 * useful,
    range: [0, 102],
  },
  {
    title: "Auto-Φ, the paper's proxy",
    meaning:
      "How much of an RIIU's recent activity its few main patterns leave out. Other cells do not compute it.",
    percent: ({ auto_phi }) => (auto_phi === null ? null : 100 * auto_phi),
  },
  {
    title: "Causal integration",
    meaning:
      "How much each half of an agent's state acts on the other half's next step. An MLP has no memory, so it is 0.",
    percent: ({ causal_percent }) => causal_percent,
  },
];

/** The show so far, with its events marked. */
export function Plots({ session }: { session: AdaptSession }): JSX.Element {
  const scenes = session.scenes.value.slice(-STEPS);
  const x = Array.from({ length: STEPS }, (_, place) => (scenes[0]?.step ?? 1) + place);
  const linesOf = ({ percent }: Plot): Line[] =>
    (scenes[0]?.agents ?? [])
      .map(([cell], index): Line => {
        const sights = x.map((_, place) => scenes[place]?.agents[index]?.[1]);
        const values = sights.map((sight) => (sight ? percent(sight) : null));
        return {
          label: labelOf(session.settings, cell),
          colour: COLOURS[cell],
          style: "line",
          values,
        };
      })
      .filter(({ values }) => values.some((value) => value !== null));
  return (
    <>
      {PLOTS.map((plot) => (
        <section key={plot.title} class="card live">
          <h2>{plot.title}</h2>
          <Chart
            description={`${plot.title}, step by step`}
            x={x}
            lines={linesOf(plot)}
            xLabel="step"
            yLabel="%"
            yRange={plot.range}
            digits={1}
            decorate={(chart) => {
              const marks = new Marks(chart);
              for (const { step, events } of scenes) {
                for (const event of events) marks.rule(step - 0.5, said(event), "ink");
              }
            }}
          />
          <p class="help">{plot.meaning}</p>
        </section>
      ))}
    </>
  );
}
