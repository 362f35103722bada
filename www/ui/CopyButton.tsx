import { useSignal } from "@preact/signals";
import type { JSX } from "preact";

export function CopyButton(props: { label: string; text: string; primary?: boolean }): JSX.Element {
  const copied = useSignal(false);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(props.text);
      copied.value = true;
      setTimeout(() => {
        copied.value = false;
      }, 1500);
    } catch {
      // Plain HTTP has no clipboard.
      prompt("Copy this:", props.text);
    }
  };
  return (
    <button
      type="button"
      class={props.primary ? "primary" : undefined}
      onClick={copy}
      aria-live="polite"
    >
      {copied.value ? "Copied ✓" : props.label}
    </button>
  );
}
