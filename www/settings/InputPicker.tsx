import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";
import type { Input, OwnFile } from "../session/input";
import { chooseFile } from "../ui/files";

/** The value of the option for a file that is not here. No name or key is like it. */
const MISSING = "\0";

interface Props {
  input: Input;
  label: string;
  /** The words on the button that opens a file. */
  openLabel: string;
  /** Whether it stands beside the view's main input. */
  isSecond?: boolean;
  /** Further ways to give an input. */
  children?: ComponentChildren;
}

/** A menu of the built-in inputs and of every file that the user has opened. */
export function InputPicker({ input, label, openLabel, isSecond, children }: Props): JSX.Element {
  const id = useId();
  const [name, own, builtIn] = [input.name.value, input.own.value, input.builtIn.value];
  // The link may know the present file by an earlier name, and the figures go by that.
  const files = input.kind.files.value.map((file) => (file === own ? { ...file, name } : file));
  const choose = (value: string): void => {
    const file = files.find(({ key }) => key === value);
    input.turnTo(file?.name ?? value, file?.key);
  };
  return (
    <div class={`control ${isSecond ? "second" : "input"}`}>
      <label for={id}>{label}</label>
      <select
        id={id}
        value={own?.key ?? builtIn?.name ?? MISSING}
        onChange={(e) => choose(e.currentTarget.value)}
      >
        {input.isMissing.value && (
          <option value={MISSING} disabled>
            {name.slice(0, 40)} (not here)
          </option>
        )}
        {input.kind.builtIns.map(({ name, label }) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
        {files.map((file) => (
          <option key={file.key} value={file.key}>
            {labelOf(file, files)}
          </option>
        ))}
      </select>
      <p class="help">
        {own && `It has ${own.blob.size.toLocaleString("en")} bytes. `}
        {builtIn?.about ?? `Your ${input.kind.noun} never leaves this browser.`}{" "}
        {builtIn?.paths.length === 1 && (
          <a href={builtIn.paths[0]} download>
            Save it
          </a>
        )}
      </p>
      <div class="buttons">
        <button type="button" onClick={() => chooseFile((file) => input.open(file.name, file))}>
          {openLabel}
        </button>
        {children}
      </div>
    </div>
  );
}

/** Files of one name are numbered as they came. The number leads, since a long name is cut short. */
function labelOf(file: OwnFile, files: OwnFile[]): string {
  const namesakes = files.filter(({ name }) => name === file.name);
  return namesakes.length > 1 ? `(${namesakes.indexOf(file) + 1}) ${file.name}` : file.name;
}
