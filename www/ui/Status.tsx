import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { quoted } from "../compute/errors";
import type { Session } from "../session/session";
import { BACKEND } from "./Notes";

/** Which back end ran and why, on how much text, and how far the next run has come. */
export function Status({ session }: { session: Session }): JSX.Element {
  const { state, progress } = session.work;
  const result = session.result.value;
  const opening = session.inputs.find((input) => input.opening.value !== undefined)?.opening.value;
  const report = result ?? session.shown.value?.report;
  const reasons = report?.notes.filter(({ topic }) => topic === BACKEND).map(({ text }) => text);
  return (
    <div class="status">
      {report && <span class="badge">{report.backend.toUpperCase()}</span>}
      <span class="help">
        {reasons?.join(" ")} {result && effortOf(result)}{" "}
        {opening !== undefined && <b>Reading {quoted(opening)}…</b>}
        {state.value === "stopped" && <b>Stopped. {leftBy(session)}</b>}
      </span>
      {state.value === "running" && (
        // Without a value it shows only that something is going on, and a value cannot be unset.
        <progress key={progress.value === undefined} value={progress.value} aria-label="Progress" />
      )}
    </div>
  );
}

function effortOf({ corpus, seconds }: Report): string {
  const characters = corpus?.train_chars.toLocaleString("en");
  return `${characters ? `${characters} training characters in ` : ""}${seconds.toFixed(2)} s.`;
}

function leftBy({ isOld, result }: Session): string {
  if (isOld.value) return "The figures shown are old: they belong to earlier settings.";
  return result.value ? "Some curves are unfinished." : "The figures are not final.";
}
