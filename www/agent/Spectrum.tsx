import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { Chart, type Line } from "../ui/Chart";
import { Marks } from "./marks";
import type { Player } from "./player";
import { showPhi } from "./words";

/** Powers of ten, down from the largest eigenvalue. */
const DECADES = 8;

/** The eigenvalues of one layer's window, cut at the rank. */
export function Spectrum({ player }: { player: Player }): JSX.Element | null {
  const chosen = useSignal(0);
  const { rank, layers, window } = player.settings.values.value;
  const index = Math.min(chosen.value, layers - 1);
  const layer = player.frame.value?.agents[player.focus.value]?.inside.layers[index];
  if (!player.tally.value?.has_phi) return null;

  const eigenvalues = layer?.eigenvalues ?? [];
  const heights = eigenvalues.map((value) =>
    value > 0 ? Math.max(-DECADES, Math.log10(value / (eigenvalues[0] ?? 1))) : null,
  );
  const part = (beyond: boolean): Line["values"] =>
    heights.map((height, place) => (place >= rank === beyond ? height : null));
  return (
    <section class="card spectrum">
      <h2>
        What Auto-Φ measures
        <select
          aria-label="Layer"
          value={index}
          onChange={({ currentTarget }) => {
            chosen.value = currentTarget.selectedIndex;
          }}
        >
          {Array.from({ length: layers }, (_, option) => (
            <option key={option} value={option}>
              layer {option + 1}
            </option>
          ))}
        </select>
      </h2>
      <p class="help">
        Each dot is a pattern in the last {window} states, and its height is how much it varies,
        beside the strongest. A pattern that does not vary has no dot. Auto-Φ sets the strongest
        aside, and is the size of the rest as a share of the whole. It is now{" "}
        <b>{showPhi(layer?.phi ?? null)}</b>.
      </p>
      <Chart
        description="The window's eigenvalues, largest first, cut at the rank"
        x={heights.map((_, place) => place + 1)}
        lines={[
          { label: "set aside", colour: "muted", values: part(false) },
          { label: "measured", colour: "blue", values: part(true) },
        ]}
        xLabel="direction"
        yLabel="log₁₀ variance"
        yRange={[-DECADES, 0]}
        digits={1}
        decorate={(plot) =>
          rank < heights.length && new Marks(plot).rule(rank + 0.5, `rank ${rank}`, "ink")
        }
      />
    </section>
  );
}
