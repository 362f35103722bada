import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { Control, Presets } from "../settings/Controls";
import { InputPicker } from "../settings/InputPicker";
import type { SettingsState } from "../settings/state";
import type { DataSession } from "./session";

interface Props {
  session: DataSession;
}

const MAX_LISTED = 12;
/** A closed menu shows about this many letters. */
const MAX_LETTERS = 20;
/** Each of these gives way to another setting, when that is set. */
const OVERRULED_BY: Record<string, string> = {
  lag: "lag-time",
  cut: "partition",
  normalize: "partition",
  "rank-cuts": "partition",
};

/** Gives the controls of the settings that are named. */
export function controlsOf(settings: SettingsState): (...names: string[]) => JSX.Element[] {
  return (...names) =>
    names.map((name) => (
      <Control
        key={name}
        settings={settings}
        row={settings.row(name)}
        overruledBy={settings.rows.find((row) => row.name === OVERRULED_BY[name])}
      />
    ));
}

/** The data's own controls come first, and differ between simulated data and a file. */
export function DataControls({ session }: Props): JSX.Element {
  const { settings, input } = session;
  const controls = controlsOf(settings);
  const [isPair, isFile] = [input.builtIn.value?.name === "pair", !input.builtIn.value];
  const columns = session.columns.value;
  const listed = columns.slice(0, MAX_LISTED).join(", ") + (columns[MAX_LISTED] ? ", …" : "");
  return (
    <section class="controls" aria-label="Settings">
      <InputPicker input={input} label="Data" openLabel="Open a table…">
        {listed && (
          <p class="help">
            Its {columns.length} columns: {listed}.
          </p>
        )}
      </InputPicker>
      {isPair && (
        <>
          <Presets settings={settings} />
          {controls("coupling", "one-way", "shared-noise", "mixing", "memory-gap", "samples")}
        </>
      )}
      {controls("phi-measure", "lag", "atoms")}
      {!isPair && controls("order", "clean", "cut")}
      {isFile && (
        <>
          {controls("columns")}
          {["time-column", "trial-column", "condition-column"].map((name) => (
            <ColumnChoice key={name} session={session} name={name} />
          ))}
          {controls("gaps")}
        </>
      )}
      <details>
        <summary>More settings</summary>
        {isPair && controls("order", "clean")}
        {controls("band", "downsample", "difference")}
        {!isPair &&
          controls("components", "partition", "rank-cuts", "normalize", "lag-time", "time-step")}
        {controls("window", "window-step", "lags", "seed")}
        {isFile &&
          controls("header", "skip-rows", "decimal", "layout", "dataset", "exclude", "detect")}
      </details>
    </section>
  );
}

function ColumnChoice({ session, name }: Props & { name: string }): JSX.Element {
  const id = useId();
  const [{ settings }, columns] = [session, session.columns.value];
  const value = String(settings.values.value[name]);
  // Long names may differ only at their ends, where a closed menu cuts them off.
  const needNumbers =
    columns.some(({ length }) => length > MAX_LETTERS) || new Set(columns).size < columns.length;
  const options = new Map([
    ["", "found by itself"],
    ["none", "none"],
    ...columns.map((column, place): [string, string] => [
      `#${place + 1}`,
      needNumbers ? `${place + 1}. ${column}` : column,
    ]),
  ]);
  // A link may give a column by its name.
  if (!options.has(value)) options.set(value, value);
  return (
    <div class="control" data-setting={name}>
      <label for={id}>{settings.row(name).label}</label>
      <select id={id} value={value} onChange={(e) => settings.set(name, e.currentTarget.value)}>
        {[...options].map(([option, label]) => (
          <option key={option} value={option}>
            {label}
          </option>
        ))}
      </select>
    </div>
  );
}
