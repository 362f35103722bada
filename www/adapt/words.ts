import type { Cell } from "../../pkg/later";
import type { SettingsState } from "../settings/state";

export function labelOf(settings: SettingsState, cell: Cell): string {
  const { kind } = settings.row("cell");
  return ("options" in kind && kind.options.find(({ name }) => name === cell)?.label) || cell;
}

/** An event, as the setting spells it, in words. */
export function said(event: string): string {
  const [kind, one, other] = event.split("-");
  if (kind === "dead") return `“${one}” dies`;
  return kind === "swap" ? `“${one}” and “${other}” swap` : "a fresh start";
}
