// Changes to a drawn network, and how it is spelt in a link. The core reads it back from there.
import type { Diagram, IitSettings } from "../../pkg/later";
import type { Changes } from "../settings/state";

/** A picture with more would be too crowded to draw on. */
export const MAX_DRAWN_UNITS = 10;
export const NEW_WEIGHT = 0.7;

const LETTERS = [..."ABCDEFGHIJKLMNOP"];
type Wire = Diagram["wires"][number];

/** A transition table has neither weights nor formulas to change. */
export function isEditable({ biases, gates }: Diagram): boolean {
  return biases !== null || gates !== null;
}

export function wireOf({ wires }: Diagram, from: number, to: number): Wire | undefined {
  return wires.find(([source, target]) => source === from && target === to);
}

export function flipped(diagram: Diagram, unit: number): Diagram {
  return { ...diagram, state: diagram.state.with(unit, !diagram.state[unit]) };
}

/** Each unit takes its likelier next value. One that has none stays as it is. */
export function stepped(diagram: Diagram): Diagram {
  const state = diagram.next.map((chance, unit) =>
    chance === 0.5 ? !!diagram.state[unit] : chance > 0.5,
  );
  return { ...diagram, state };
}

/** A weight of 0 removes the wire. A gate that gains or loses one is rebuilt with its first operator. */
export function rewired(diagram: Diagram, from: number, to: number, weight: number): Diagram {
  const [old, { gates }] = [wireOf(diagram, from, to), diagram];
  const others = diagram.wires.filter((wire) => wire !== old);
  const wires: Wire[] = weight === 0 ? others : [...others, [from, to, gates ? null : weight]];
  const changed = { ...diagram, wires: wires.sort((a, b) => a[1] - b[1] || a[0] - b[0]) };
  return gates ? regated(changed, to, operatorOf(gates[to] ?? "")) : changed;
}

export const OPERATORS = { "|": "or", "&": "and", "^": "exclusive or", majority: "majority" };
export type Operator = keyof typeof OPERATORS;

export function operatorOf(formula: string): Operator {
  return (formula.match(/[|&^]|majority/)?.[0] ?? "|") as Operator;
}

/** Makes a unit one gate over all the wires into it. */
export function regated(diagram: Diagram, unit: number, operator: Operator): Diagram {
  const inputs = diagram.wires.filter(([, to]) => to === unit).map(([from]) => diagram.names[from]);
  const formula = operator === "majority" ? `majority(${inputs.join(",")})` : inputs.join(operator);
  return {
    ...diagram,
    gates: diagram.gates?.with(unit, inputs.length > 0 ? formula : "0") ?? null,
  };
}

export function withUnit(diagram: Diagram): Diagram {
  const { names, state, next, system, biases, gates } = diagram;
  return {
    ...diagram,
    names: [...names, LETTERS.find((letter) => !names.includes(letter)) as string],
    state: [...state, false],
    next: [...next, 0.5],
    system: [...system, names.length],
    biases: biases && [...biases, 0],
    gates: gates && [...gates, "0"],
  };
}

export function withoutLastUnit(diagram: Diagram): Diagram {
  const last = diagram.names.length - 1;
  const heard = diagram.wires.filter(([from]) => from === last);
  const { names, state, next, system, wires, biases, gates } = heard.reduce(
    (rest, [from, to]) => rewired(rest, from, to, 0),
    diagram,
  );
  return {
    names: names.slice(0, last),
    state: state.slice(0, last),
    next: next.slice(0, last),
    system: system.filter((unit) => unit < last),
    wires: wires.filter(([, to]) => to < last),
    biases: biases?.slice(0, last) ?? null,
    gates: gates?.slice(0, last) ?? null,
  };
}

/** The same wires, with gates in place of weights or weights in place of gates. */
export function converted(diagram: Diagram): Diagram {
  const { names, wires, gates } = diagram;
  const changed = wires.map(([from, to]): Wire => [from, to, gates ? NEW_WEIGHT : null]);
  if (gates) return { ...diagram, wires: changed, gates: null, biases: names.map(() => 0) };
  const blank: Diagram = {
    ...diagram,
    names: spellable(names),
    wires: changed,
    biases: null,
    gates: names,
  };
  return names.reduce((so, _, unit) => regated(so, unit, "|"), blank);
}

/** A file's names may be any text, and a formula's may not. */
function spellable(names: string[]): string[] {
  return names.every((name) => /^\p{L}[\p{L}\p{N}_]*$/u.test(name))
    ? names
    : LETTERS.slice(0, names.length);
}

/** The settings that give this network. */
export function spelled(diagram: Diagram, { noise }: IitSettings): Changes {
  const { wires, biases, gates, system } = diagram;
  const state = diagram.state.map(Number).join("");
  if (!isEditable(diagram)) return { state };
  const names = spellable(diagram.names);
  const signed = (weight: number): string =>
    weight.toLocaleString("en", {
      signDisplay: "always",
      useGrouping: false,
      maximumSignificantDigits: 17,
    });
  const sum = (unit: number): string => {
    const terms = wires
      .filter(([, to]) => to === unit)
      .map(([from, , weight]) => `${signed(weight ?? 0)}${names[from]}`);
    return (
      [...terms, ...(biases?.[unit] ? [signed(biases[unit])] : [])].join("").replace(/^\+/, "") ||
      "0"
    );
  };
  const text = names.map((name, unit) => `${name}=${gates?.[unit] ?? sum(unit)}`).join(";");
  const units = system.length < names.length ? system.map((unit) => names[unit]).join(",") : "";
  const network = gates ? { gates: text, wires: "", noise } : { gates: "", wires: text, noise: 0 };
  return { ...network, weights: "", "weights-hash": "", state, units };
}
