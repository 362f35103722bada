import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";

interface Props {
  report: Report | undefined;
  /** The share done of a run that is under way. */
  progress: number | "unknown" | undefined;
}

/** Which back end ran and why, on how much text, and how far the next run has come. */
export function Status({ report, progress }: Props): JSX.Element {
  const reason = report?.notes.find(({ topic }) => topic === "backend")?.text ?? "";
  const characters = report?.corpus?.train_chars.toLocaleString("en");
  return (
    <div class="status">
      {report && <span class="badge">{report.backend.toUpperCase()}</span>}
      <span class="help">
        {reason}{" "}
        {report &&
          progress === undefined &&
          `${characters ? `${characters} training characters in ` : ""}${report.seconds.toFixed(2)} s.`}
      </span>
      {progress === "unknown" && <progress aria-label="Progress" />}
      {typeof progress === "number" && <progress value={progress} aria-label="Progress" />}
    </div>
  );
}
