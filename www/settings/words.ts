// Settings as a reader would say them: by their labels, never their identifiers.
import type { Resolved, Setting } from "../../pkg/phiscope";
import type { SettingsState } from "./state";

type Values = Resolved["values"];

/** As much of a hash as is needed to tell two files apart by eye. */
const FINGERPRINT_DIGITS = 8;

/** The setting that names the input whose hash this is, if it is a hash. */
function inputHashedBy(hash: Setting, rows: Setting[]): Setting | undefined {
  return rows.find(({ pinned_by }) => pinned_by === hash.name);
}

function inWords(row: Setting, rows: Setting[], values: Values): string {
  const value = values[row.name];
  if (inputHashedBy(row, rows)) return String(value).slice(0, FINGERPRINT_DIGITS);
  if (!("options" in row.kind)) return String(value);
  const chosen = row.kind.options.filter(({ name }) => [value].flat().includes(name));
  return chosen.map(({ label }) => label).join(", ");
}

function listed(some: Setting[], rows: Setting[], values: Values): string {
  return some.map((row) => `${row.label}: ${inWords(row, rows, values) || "none"}`).join(" · ");
}

/** Every setting that has a value. */
export function settingsInWords({ rows }: SettingsState, values: Values): string {
  const given = rows.filter(({ name }) => values[name] !== "");
  return listed(given, rows, values);
}

export function differencesFromPin({ rows, values }: SettingsState, pinned: Values): string {
  const differs = (row: Setting | undefined): boolean =>
    row !== undefined && String(pinned[row.name]) !== String(values.value[row.name]);
  // A hash is worth showing only where two files have one name.
  const changed = rows.filter((row) => differs(row) && !differs(inputHashedBy(row, rows)));
  if (changed.length === 0) return "The pinned run has these settings. Change one to compare.";
  return `The pinned run had other settings. ${listed(changed, rows, pinned)}.`;
}
