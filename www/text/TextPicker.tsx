import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useId, useRef } from "preact/hooks";
import { messageOf } from "../compute/errors";
import type { SettingsState } from "../settings/state";
import { FileButton } from "../ui/files";
import { addOwnText, BUILT_IN, ownTextFor, ownTexts, type TextChoice } from "./library";

export function TextPicker({ settings }: { settings: SettingsState<TextChoice> }): JSX.Element {
  const id = useId();
  const pasted = useRef<HTMLTextAreaElement>(null);
  const pasting = useSignal(false);
  const message = useSignal("");

  const choice = settings.values.value;
  const own = ownTextFor(choice);
  const builtIn = own ? undefined : BUILT_IN.find(({ name }) => name === choice.corpus);

  const choose = (value: string): void => {
    const text = ownTexts.value.find(({ key }) => key === value);
    message.value = "";
    settings.change({ corpus: text?.name ?? value, "corpus-hash": text?.key ?? "" });
  };
  const add = async (name: string, file: Blob): Promise<void> => {
    try {
      const added = await addOwnText(name, file);
      const wanted = own ? "" : choice["corpus-hash"];
      const differs = wanted && !wanted.startsWith(added["corpus-hash"]);
      message.value = differs ? "This is not the link's text, so the figures will differ." : "";
      pasting.value = false;
      settings.change({ ...added });
    } catch (error) {
      message.value = messageOf(error);
    }
  };

  return (
    <div class="control">
      <label for={id}>Text</label>
      <select
        id={id}
        value={own?.key ?? builtIn?.name ?? ""}
        onChange={(e) => choose(e.currentTarget.value)}
      >
        {!own && !builtIn && (
          <option value="" disabled>
            {choice.corpus.slice(0, 40)} (not here)
          </option>
        )}
        {BUILT_IN.map(({ name, label }) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
        {ownTexts.value.map(({ name, key }) => (
          <option key={key} value={key}>
            {name}
          </option>
        ))}
      </select>
      <p class="help">
        {builtIn?.about ?? "Your own text never leaves this browser."}{" "}
        {builtIn?.paths.length === 1 && (
          <a href={builtIn.paths[0]} download>
            Save it
          </a>
        )}
      </p>
      <div class="buttons">
        <FileButton label="Open a file…" open={(file) => add(file.name, file)} />
        <button
          type="button"
          aria-expanded={pasting.value}
          onClick={() => {
            pasting.value = !pasting.value;
          }}
        >
          Paste text…
        </button>
      </div>
      <div class="paste" hidden={!pasting.value}>
        <textarea ref={pasted} rows={5} aria-label="Your text" placeholder="A few pages or more" />
        <button
          type="button"
          onClick={() => add("pasted text", new Blob([pasted.current?.value ?? ""]))}
        >
          Use this text
        </button>
      </div>
      {message.value && (
        <p class="problem" role="alert">
          {message.value}
        </p>
      )}
    </div>
  );
}
