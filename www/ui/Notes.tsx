import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";

/** A report's notes on some topics. */
export function Notes({
  report,
  topics,
}: {
  report: Report | undefined;
  topics: string[];
}): JSX.Element {
  const notes = report?.notes.filter(({ topic }) => topics.includes(topic)) ?? [];
  return (
    <>
      {notes.map(({ text }) => (
        <p key={text} class="note">
          {text}
        </p>
      ))}
    </>
  );
}

/** What went wrong, and a way to try again if that could help. */
export function Problems({
  messages,
  retry,
}: {
  messages: string[];
  retry?: (() => void) | undefined;
}): JSX.Element | null {
  if (messages.length === 0) return null;
  return (
    <div class="problem" role="alert">
      {messages.map((message) => (
        <p key={message}>{message}</p>
      ))}
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}
