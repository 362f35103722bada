import type { Signal } from "@preact/signals";
import type { JSX } from "preact";

/** No machine takes more steps a second than this. */
const FULL_SPEED = 1e6;

/** A slider over some speeds, in steps a second. */
export function Speed({ speed, speeds }: { speed: Signal<number>; speeds: number[] }): JSX.Element {
  const words =
    speed.value > FULL_SPEED
      ? "full speed"
      : `${speed.value} ${speed.value === 1 ? "step" : "steps"} a second`;
  return (
    <label class="help">
      <input
        type="range"
        aria-label="Speed"
        aria-valuetext={words}
        max={speeds.length - 1}
        value={speeds.indexOf(speed.value)}
        onInput={({ currentTarget }) => {
          speed.value = speeds[currentTarget.valueAsNumber] ?? speed.value;
        }}
      />
      {words}
    </label>
  );
}
