import type { Actuator, Cell } from "../../pkg/later";
import type { Colour } from "../ui/theme";

export const COLOURS: Record<Cell, Colour> = {
  riiu: "blue",
  "riiu-no-meta": "green",
  gru: "orange",
  mlp: "purple",
  elman: "muted",
  lstm: "ink",
};

/** In the order of the core's lists. */
export const ACTUATORS: Actuator[] = ["up", "down", "left", "right"];

export const HEADINGS: Record<Actuator, [number, number]> = {
  up: [0, -1],
  down: [0, 1],
  left: [-1, 0],
  right: [1, 0],
};

export const ARROWS: Record<Actuator, string> = { up: "↑", down: "↓", left: "←", right: "→" };

export function showReturn(value: number | null): string {
  return value?.toFixed(2).replace("-", "−") ?? "–";
}

export function showPhi(value: number | null): string {
  return value === null ? "–" : `${(100 * value).toFixed(2)}\u00a0%`;
}
