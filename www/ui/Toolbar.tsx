import { type Signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { absolute } from "../settings/address";
import type { SettingsState } from "../settings/state";
import { saveCsv, saveJson, savePng } from "./download";

interface Props {
  settings: SettingsState;
  /** The finished result of the present settings, once there is one. */
  report: Report | undefined;
  pinned: Signal<Report | undefined>;
  /** What to add to `phiscope run LINK`, and a sentence on what that command does. */
  native: { flags: string; about: string };
}

/** What every view keeps at hand. */
export function Toolbar({ settings, report, pinned, native }: Props): JSX.Element {
  const showsCommand = useSignal(false);
  const link = settings.link.value;
  // A link is percent-encoded, so it has no quote to end this one.
  const command = `phiscope run "${link}" ${native.flags}`.trim();
  const saver = (label: string, save: (report: Report) => unknown): JSX.Element => (
    <button
      type="button"
      disabled={!report}
      onClick={() => report && save(report)}
      aria-label={`Download ${label}`}
    >
      ↓ {label}
    </button>
  );
  return (
    <div class="toolbar">
      <div class="buttons">
        <CopyButton label="Copy link" text={absolute(link)} primary />
        <button
          type="button"
          onClick={() => settings.change({ seed: Math.floor(Math.random() * 1e6) })}
        >
          New seed
        </button>
        <button type="button" onClick={() => settings.reset()}>
          Reset
        </button>
        <button
          type="button"
          disabled={!report && !pinned.value}
          onClick={() => {
            pinned.value = pinned.value ? undefined : report;
          }}
        >
          {pinned.value ? "Unpin" : "Pin this run"}
        </button>
        <span class="joined">
          {saver("JSON", saveJson)}
          {saver("CSV", saveCsv)}
          {saver("PNG", savePng)}
        </span>
        <button
          type="button"
          aria-expanded={showsCommand.value}
          onClick={() => {
            showsCommand.value = !showsCommand.value;
          }}
        >
          Command line
        </button>
      </div>
      {showsCommand.value && (
        <div class="card command">
          <p class="help">{native.about}</p>
          <code>{command}</code>
          <CopyButton label="Copy command" text={command} />
        </div>
      )}
      {pinned.value && <p class="help">Pinned: {differences(settings, pinned.value)}.</p>}
    </div>
  );
}

function differences(settings: SettingsState, pinned: Report): string {
  const changed = settings.rows
    .filter(({ name }) => !name.endsWith("-hash"))
    .filter(({ name }) => String(pinned.settings[name]) !== String(settings.values.value[name]))
    .map(({ name }) => `${name} ${pinned.settings[name]}`);
  return changed.join(", ") || "these settings. Change one to compare";
}

function CopyButton(props: { label: string; text: string; primary?: boolean }): JSX.Element {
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
