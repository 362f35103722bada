import { type Signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Diagram } from "../../pkg/later";
import { Drawing } from "./Drawing";
import {
  converted,
  isEditable,
  MAX_DRAWN_UNITS,
  NEW_WEIGHT,
  OPERATORS,
  type Operator,
  operatorOf,
  regated,
  rewired,
  stepped,
  wireOf,
  withoutLastUnit,
  withUnit,
} from "./edits";
import type { NetworkSession } from "./session";

const MAX_WEIGHT = 1.5;

interface Props {
  session: NetworkSession;
  diagram: Diagram;
}

/** The network's picture, and the means to change it by pointer or by keyboard. */
export function Editor({ session, diagram }: Props): JSX.Element {
  const chosen = useSignal<[number, number]>([0, 1]);
  const [units, canEdit] = [diagram.names.length, isEditable(diagram)];
  const action = (
    label: string,
    change: (diagram: Diagram) => Diagram,
    isAllowed: boolean,
  ): JSX.Element => (
    <button type="button" disabled={!isAllowed} onClick={() => session.edit(change(diagram))}>
      {label}
    </button>
  );
  return (
    <section class="card editor" aria-label="The network">
      <div class="buttons">
        {action("Step on", stepped, true)}
        {action("Add a unit", withUnit, canEdit && units < MAX_DRAWN_UNITS)}
        {action("Remove one", withoutLastUnit, canEdit && units > 1)}
        {action(diagram.gates ? "Use weights" : "Use gates", converted, canEdit)}
      </div>
      <Drawing session={session} diagram={diagram} chosen={chosen} />
      {canEdit && <WireEditor session={session} diagram={diagram} chosen={chosen} />}
      <p class="help">
        A filled unit is on, and a dashed wire inhibits. <b class="cut">Crossed wires</b> are those
        that the weakest partition cuts. Each shaded region is a complex: a set of units that forms
        one whole.
      </p>
    </section>
  );
}

function WireEditor({
  session,
  diagram,
  chosen,
}: Props & { chosen: Signal<[number, number]> }): JSX.Element {
  const { names, gates } = diagram;
  const [from = 0, to = 0] = chosen.value.map((unit) => Math.min(unit, names.length - 1));
  const wire = wireOf(diagram, from, to);
  const weight = wire?.[2] ?? 0;
  const setWeight = (weight: number): void => session.edit(rewired(diagram, from, to, weight));
  const end = (label: string, place: number, unit: number): JSX.Element => (
    <label>
      {label}{" "}
      <select
        value={unit}
        onChange={({ currentTarget }) => {
          chosen.value = [from, to].with(place, Number(currentTarget.value)) as [number, number];
        }}
      >
        {names.map((name, unit) => (
          <option key={unit} value={unit}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <div class="wiring">
      {end("Wire from", 0, from)}
      {end("into", 1, to)}
      <button type="button" onClick={() => setWeight(wire ? 0 : NEW_WEIGHT)}>
        {wire ? "Remove it" : "Add it"}
      </button>
      {gates ? (
        <label>
          Gate of {names[to]}{" "}
          <select
            value={operatorOf(gates[to] ?? "")}
            onChange={(event) =>
              session.edit(regated(diagram, to, event.currentTarget.value as Operator))
            }
          >
            {Object.entries(OPERATORS).map(([operator, label]) => (
              <option key={operator} value={operator}>
                {label}
              </option>
            ))}
          </select>
        </label>
      ) : (
        <label class="weight">
          <input
            type="range"
            aria-label="Weight"
            min={-MAX_WEIGHT}
            max={MAX_WEIGHT}
            step={0.05}
            value={weight}
            onInput={(event) => setWeight(event.currentTarget.valueAsNumber)}
          />
          <output>{weight.toFixed(2).replace("-", "−")}</output>
        </label>
      )}
    </div>
  );
}
