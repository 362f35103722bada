import type { JSX } from "preact";
import { slowDownloads } from "../compute/downloads";
import type { Message } from "../settings/state";

interface Props {
  messages: Message[];
  /** For messages that the user may put away. */
  dismiss?: (() => void) | undefined;
}

/** What went wrong, and the buttons that could help. It stays in sight as the page scrolls. */
export function Messages({ messages, dismiss }: Props): JSX.Element | null {
  if (messages.length === 0) return null;
  const actions = messages.flatMap(({ action }) => action ?? []);
  if (dismiss) actions.push({ label: "Dismiss", run: dismiss });
  return (
    <div class="problem messages" role="alert">
      {messages.map(({ text }) => (
        <p key={text}>{text}</p>
      ))}
      <div class="buttons">
        {actions.map(({ label, run }) => (
          <button key={label} type="button" onClick={run}>
            {label}
          </button>
        ))}
      </div>
    </div>
  );
}

/** A failure that only loading the page again can mend. */
export function Breakdown({ text }: { text: string }): JSX.Element {
  return (
    <Messages messages={[{ text, action: { label: "Reload", run: () => location.reload() } }]} />
  );
}

export function SlowDownloads(): JSX.Element {
  const names = slowDownloads.value;
  return (
    <p class="downloads" role="status">
      {names.length > 0 && `Downloading ${names.join(" and ")}…`}
    </p>
  );
}
