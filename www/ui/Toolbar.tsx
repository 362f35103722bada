import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Work } from "../session/job";
import type { Session } from "../session/session";
import { absolute } from "../settings/address";
import { differencesFromPin } from "../settings/words";
import { CommandLine, type CommandLineProps } from "./CommandLine";
import { CopyButton } from "./CopyButton";
import { saveCsv, saveJson, savePng } from "./save";

/** What every view keeps at hand. */
export function Toolbar(props: CommandLineProps): JSX.Element {
  const { session } = props;
  const { settings } = session;
  const showsCommand = useSignal(false);
  const [result, pinned] = [session.result.value, session.pinned.value];
  const saver = (label: string, save: (session: Session) => Promise<void>): JSX.Element => (
    <button
      type="button"
      disabled={!result}
      onClick={() => save(session).catch((error) => settings.refuse([{ text: error.message }]))}
      aria-label={`Download ${label}`}
    >
      ↓ {label}
    </button>
  );
  return (
    <div class="toolbar">
      <div class="buttons">
        <CopyButton label="Copy link" text={absolute(settings.link.value)} primary />
        <StopButton work={session.work} labels={["Stop", "Continue"]} />
        {settings.row("seed") && (
          <button type="button" onClick={() => settings.newSeed()}>
            New seed
          </button>
        )}
        <button type="button" onClick={() => session.reset()}>
          Reset
        </button>
        <button type="button" disabled={!result && !pinned} onClick={() => session.togglePin()}>
          {pinned ? "Unpin" : "Pin this run"}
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
      {showsCommand.value && <CommandLine {...props} />}
      {pinned && <p class="help pinned">{differencesFromPin(settings, pinned.values)}</p>}
    </div>
  );
}

/** Stops work that is running, and takes up work that was stopped. */
export function StopButton(props: { work: Work; labels: [string, string] }): JSX.Element {
  const { work, labels } = props;
  const state = work.state.value;
  return (
    <button
      type="button"
      class="stop"
      disabled={state !== "running" && state !== "stopped"}
      onClick={() => (state === "stopped" ? work.resume() : work.stop())}
    >
      {labels[state === "stopped" ? 1 : 0]}
    </button>
  );
}
