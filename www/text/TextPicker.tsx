import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { minCharacters } from "../../pkg/phiscope";
import type { Input } from "../session/input";
import { InputPicker } from "../settings/InputPicker";

export function TextPicker({ input }: { input: Input }): JSX.Element {
  const pasted = useRef<HTMLTextAreaElement>(null);
  const helpId = useId();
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
        <textarea ref={pasted} rows={5} aria-label="Your text" aria-describedby={helpId} />
        <p class="help" id={helpId}>
          It takes at least {minCharacters().toLocaleString("en")} characters to measure Φ, not
          counting punctuation.
        </p>
        <button type="button" onClick={takePasted}>
          Use this text
        </button>
      </div>
    </InputPicker>
  );
}
