import { type Signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { heatImage } from "../ui/heat";
import { isDark } from "../ui/theme";
import type { Player } from "./player";
import { showPhi } from "./words";

/** Each layer's state after the latest step, and the workspace that they share. */
export function Inside({ player }: { player: Player }): JSX.Element | null {
  const pointed = useSignal("");
  const [agent, tally] = [player.frame.value?.agents[player.focus.value], player.tally.value];
  if (!agent || !tally) return null;
  const { layers, workspace } = agent.inside;
  const picture = (name: string, values: number[]): JSX.Element | false =>
    values.length > 0 && (
      <Heat name={name} values={values} worlds={agent.walkers.length} pointed={pointed} />
    );
  return (
    <section class="card wide">
      <h2>Inside the agent: {tally.label}</h2>
      <p class="help">
        Each row is one of the worlds, and each column is a unit.
        {tally.has_phi &&
          " Each layer has a hidden state h and, in the full RIIU, a meta-state μ that is told which way Auto-Φ would rise. The workspace gathers the layers' strongest signals, and sends them back to every layer."}
        {layers.length === 0 && " There is no state to show."}
      </p>
      <div class="inside">
        {layers.map(({ hidden, meta, phi }, index) => (
          <div key={index}>
            <p>
              Layer {index + 1} {phi !== null && <span class="help">Auto-Φ {showPhi(phi)}</span>}
            </p>
            {picture("h", hidden)}
            {picture("μ", meta)}
          </div>
        ))}
        {workspace.length > 0 && (
          <div>
            <p>Workspace</p>
            {picture("w", workspace)}
          </div>
        )}
      </div>
      <p class="scale">
        − <i /> + each picture has its own scale <output aria-live="off">{pointed}</output>
      </p>
    </section>
  );
}

interface HeatProps {
  name: string;
  /** `[unit][world]`. */
  values: number[];
  worlds: number;
  pointed: Signal<string>;
}

function Heat({ name, values, worlds, pointed }: HeatProps): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const units = values.length / worlds;
  useLayoutEffect(() => {
    const largest = Math.max(...values.map(Math.abs)) || 1;
    const image = heatImage(units, worlds, (x, y) => (values[x * worlds + y] ?? 0) / largest);
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [values, isDark.value]);

  const point = ({ offsetX, offsetY }: PointerEvent): void => {
    const { clientWidth, clientHeight } = canvas.current as HTMLCanvasElement;
    const unit = Math.floor((offsetX / clientWidth) * units);
    const world = Math.floor((offsetY / clientHeight) * worlds);
    const value = values[unit * worlds + world]?.toPrecision(3) ?? "";
    pointed.value = value && `${name}, unit ${unit + 1}, world ${world + 1}: ${value}`;
  };
  return (
    <div class="heat" role="img" aria-label={`${name}, by unit and world`}>
      <i>{name}</i>
      <canvas
        ref={canvas}
        width={units}
        height={worlds}
        onPointerMove={point}
        onPointerLeave={() => {
          pointed.value = "";
        }}
      />
    </div>
  );
}
