// Settings as a reader would say them: by their labels, never their identifiers.
import type { Resolved, Setting } from "../../pkg/phiscope";
import type { SettingsState } from "./state";

type Values = Resolved["values"];

/** As much of a hash as is needed to tell two files apart by eye. */
const FINGERPRINT_DIGITS = 8;

function phraseFor({ name, label }: Setting, values: Values): string {
  const value = String(values[name]);
  if (name.endsWith("-hash")) return `${label}: ${value.slice(0, FINGERPRINT_DIGITS) || "none"}`;
  return `${label}: ${value || "none"}`;
}

/** Every setting that has a value. */
export function settingsInWords({ rows }: SettingsState, values: Values): string {
  const said = rows.filter(({ name }) => values[name] !== "");
  return said.map((row) => phraseFor(row, values)).join(" · ");
}

export function differencesFromPin({ rows, values }: SettingsState, pinned: Values): string {
  const differs = (name: string): boolean => String(pinned[name]) !== String(values.value[name]);
  // A hash is worth showing only where two files have one name.
  const changed = rows.filter(
    ({ name }) => differs(name) && !(name.endsWith("-hash") && differs(name.replace("-hash", ""))),
  );
  if (changed.length === 0) return "The pinned run has these settings. Change one to compare.";
  return `The pinned run had other settings. ${changed.map((row) => phraseFor(row, pinned)).join(" · ")}.`;
}
