import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Input } from "../session/input";
import { InputPicker } from "../settings/InputPicker";

export function TextPicker({ input }: { input: Input }): JSX.Element {
  const pasted = useRef<HTMLTextAreaElement>(null);
  const pasting = useSignal(false);
  const takePasted = async (): Promise<void> => {
    pasting.value = !(await input.open("pasted text", new Blob([pasted.current?.value ?? ""])));
  };
  return (
    <InputPicker input={input} label="Text" openLabel="Open a file…">
      <button
        type="button"
        aria-expanded={pasting.value}
        onClick={() => {
          pasting.value = !pasting.value;
        }}
      >
        Paste text…
      </button>
      <div class="paste" hidden={!pasting.value}>
        <textarea ref={pasted} rows={5} aria-label="Your text" />
        <button type="button" onClick={takePasted}>
          Use this text
        </button>
      </div>
    </InputPicker>
  );
}
