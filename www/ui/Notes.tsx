import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";

/** The topic of the note that says where a run was computed, which the status line shows. */
export const BACKEND = "backend";

/** What to know before trusting a report's figures. */
export function Notes({ report }: { report: Report | undefined }): JSX.Element {
  return (
    <div class="notes">
      {report?.notes
        .filter(({ topic }) => topic !== BACKEND)
        .map(({ text }) => (
          <p key={text} class="note">
            {text}
          </p>
        ))}
    </div>
  );
}
