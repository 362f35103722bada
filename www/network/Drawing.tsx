import { type Signal, useSignal } from "@preact/signals";
import type { JSX, TargetedPointerEvent } from "preact";
import type { Diagram } from "../../pkg/later";
import { flipped, isEditable, NEW_WEIGHT, rewired, wireOf } from "./edits";
import { curveOf, type Point, placeOf, RADIUS } from "./geometry";
import type { NetworkSession } from "./session";

/** The picture reaches this far from its centre. */
const EXTENT = 1.55;
export const HUES = ["blue", "green", "purple", "orange"];

interface Props {
  session: NetworkSession;
  diagram: Diagram;
  /** The wire that is being edited, as its source and its target. */
  chosen: Signal<[number, number]>;
}

/** The network, with its weakest cut and its complexes. A click flips a unit, and a drag draws a wire. */
export function Drawing({ session, diagram, chosen }: Props): JSX.Element {
  const drag = useSignal<{ from: number; at: Point; hasLeft: boolean } | undefined>(undefined);
  const { names, state, wires, system } = diagram;
  const analysis = session.analysis.value;
  const distinction = analysis?.distinctions[session.pointed.value ?? -1];
  const places = names.map((_, unit) => placeOf(unit, names.length));

  const pointOf = ({
    currentTarget,
    clientX,
    clientY,
  }: TargetedPointerEvent<SVGSVGElement>): Point => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      currentTarget.getScreenCTM()?.inverse(),
    );
    return [x, y];
  };
  const unitAt = (at: Point): number =>
    places.findIndex(([x, y]) => Math.hypot(x - at[0], y - at[1]) < 1.5 * RADIUS);
  const press = (event: TargetedPointerEvent<SVGSVGElement>): void => {
    const at = pointOf(event);
    if (unitAt(at) < 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    drag.value = { from: unitAt(at), at, hasLeft: false };
  };
  const move = (event: TargetedPointerEvent<SVGSVGElement>): void => {
    if (!drag.value) return;
    const [{ from, hasLeft }, at] = [drag.value, pointOf(event)];
    drag.value = { from, at, hasLeft: hasLeft || unitAt(at) !== from };
  };
  const release = (event: TargetedPointerEvent<SVGSVGElement>): void => {
    const [held, to] = [drag.value, unitAt(pointOf(event))];
    drag.value = undefined;
    if (!held || to < 0) return;
    if (!held.hasLeft && to === held.from) session.edit(flipped(diagram, to));
    else if (isEditable(diagram)) {
      chosen.value = [held.from, to];
      if (!wireOf(diagram, held.from, to))
        session.edit(rewired(diagram, held.from, to, NEW_WEIGHT));
    }
  };

  return (
    <svg
      class="drawing"
      viewBox={`${-EXTENT} ${-EXTENT} ${2 * EXTENT} ${2 * EXTENT}`}
      aria-label="The network"
      onPointerDown={press}
      onPointerMove={move}
      onPointerUp={release}
      onPointerCancel={() => {
        drag.value = undefined;
      }}
    >
      {analysis?.complexes?.map(([units], place) => (
        <path
          key={place}
          class="complex"
          d={`M${units.map((unit) => places[unit]).join("L")}z`}
          style={{ "--hue": `var(--${HUES[place % HUES.length]})` }}
        />
      ))}
      {wires.map(([from, to, weight]) => {
        const { line, head, middle } = curveOf(from, to, names.length);
        const isCut = analysis?.cut.some(([source, target]) => source === from && target === to);
        const isChosen = isEditable(diagram) && chosen.value[0] === from && chosen.value[1] === to;
        const size = Math.min(1, Math.abs(weight ?? 0.5));
        return (
          <g
            key={`${from} ${to}`}
            class="wire"
            data-cut={isCut || undefined}
            data-chosen={isChosen || undefined}
            style={{
              "--width": 0.008 + 0.035 * size,
              opacity: isChosen ? 1 : 0.35 + 0.65 * Math.sqrt(size),
            }}
            onPointerDown={() => {
              chosen.value = [from, to];
            }}
          >
            <title>{`${names[from]} to ${names[to]}${weight === null ? "" : `: ${weight}`}`}</title>
            <path class="reach" d={line} />
            <path class={(weight ?? 0) < 0 ? "line negative" : "line"} d={line} />
            <path class="head" d={head} />
            {isCut && <path class="snip" d={`M${middle}m-.04 -.04l.08 .08m0 -.08l-.08 .08`} />}
          </g>
        );
      })}
      {drag.value?.hasLeft && (
        <path class="dragged" d={`M${places[drag.value.from]}L${drag.value.at}`} />
      )}
      {names.map((name, unit) => (
        // biome-ignore lint/a11y/useSemanticElements: SVG has no checkbox.
        <g
          key={unit}
          class={system.includes(unit) ? "unit" : "unit background"}
          transform={`translate(${places[unit]})`}
          role="checkbox"
          aria-checked={state[unit]}
          aria-label={`Unit ${name}`}
          tabindex={0}
          onKeyDown={(event) => {
            if (event.key !== " " && event.key !== "Enter") return;
            event.preventDefault();
            session.edit(flipped(diagram, unit));
          }}
        >
          {distinction?.mechanism.some(([member]) => member === unit) && (
            <circle class="mechanism" r={RADIUS + 0.04} />
          )}
          {distinction?.purviews.map(
            (purview, side) =>
              purview.some(([member]) => member === unit) && (
                <path
                  key={side}
                  class={side ? "effect" : "cause"}
                  d={`M0 -.27A.27 .27 0 0 ${side} 0 .27`}
                />
              ),
          )}
          <circle class="body" r={RADIUS} />
          <text transform="scale(0.01)">{name.slice(0, 3)}</text>
        </g>
      ))}
    </svg>
  );
}
