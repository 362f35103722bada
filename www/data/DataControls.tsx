import type { JSX } from "preact";
import { useId } from "preact/hooks";
import type { PhiSettings } from "../../pkg/phiscope";
import { Control, Presets } from "../settings/Controls";
import type { SettingsState } from "../settings/state";
import { FileButton } from "../ui/files";
import { PAIR, type Session } from "./session";

interface Props {
  settings: SettingsState<PhiSettings>;
  session: Session;
}

const MAX_LISTED = 12;

/** The data's own controls come first, and differ between the pair and a file. */
export function DataControls({ settings, session }: Props): JSX.Element {
  const controls = (...names: string[]): JSX.Element[] =>
    names.map((name) => <Control key={name} settings={settings} row={settings.row(name)} />);
  const [isPair, columns] = [session.isPair.value, session.columns.value];
  const listed = columns.slice(0, MAX_LISTED).join(", ") + (columns[MAX_LISTED] ? ", …" : "");
  return (
    <section class="controls" aria-label="Settings">
      <div class="control">
        <p class="source">{isPair ? "Two simulated nodes" : settings.values.value.data}</p>
        <div class="buttons">
          <FileButton label="Open a table…" open={(file) => session.open(file)} />
          {!isPair && (
            <button type="button" onClick={() => session.turnTo(PAIR)}>
              Two nodes
            </button>
          )}
        </div>
        <p class="help">
          {listed ? `Its ${columns.length} columns: ${listed}.` : "CSV, TSV or .npy."} Your data
          never leave this browser.
        </p>
      </div>
      {isPair ? (
        <>
          <Presets settings={settings} />
          {controls("coupling", "shared-noise", "samples", "phi-measure", "lag")}
        </>
      ) : (
        <>
          {controls("phi-measure", "lag", "cut", "columns")}
          {["time-column", "trial-column", "condition-column"].map((name) => (
            <ColumnChoice key={name} settings={settings} session={session} name={name} />
          ))}
          {controls("gaps")}
        </>
      )}
      <details>
        <summary>More settings</summary>
        {!isPair && controls("partition", "normalize", "lag-time", "time-step")}
        {controls("window", "window-step", "lags", "seed")}
        {!isPair && controls("header", "skip-rows", "decimal")}
      </details>
    </section>
  );
}

function ColumnChoice({ settings, session, name }: Props & { name: string }): JSX.Element {
  const id = useId();
  const value = String(settings.values.value[name]);
  const options = new Map([
    ["", "found by itself"],
    ["none", "none"],
    ...session.columns.value.map((column, place) => [`#${place + 1}`, column] as const),
  ]);
  // A link may give a column by its name.
  if (!options.has(value)) options.set(value, value);
  return (
    <div class="control">
      <label for={id}>{settings.row(name).label}</label>
      <select id={id} value={value} onChange={(e) => settings.set(name, e.currentTarget.value)}>
        {[...options].map(([option, label]) => (
          <option key={option} value={option}>
            {label.slice(0, 18)}
          </option>
        ))}
      </select>
    </div>
  );
}
