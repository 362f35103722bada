import type { JSX } from "preact";
import { controlsOf } from "../data/DataControls";
import { chooseFile } from "../ui/files";
import type { GroupSession } from "./session";

export function GroupControls({ session }: { session: GroupSession }): JSX.Element {
  const [controls, files] = [controlsOf(session.settings), session.listed.value];
  const [isSimulated, opening] = [files.every(({ key }) => !key), session.opening.value];
  return (
    <section class="controls" aria-label="Settings">
      <div class="control input">
        <p class="help" role="status">
          {isSimulated
            ? "These subjects are simulated. In each, a ring of rhythms is more tightly linked in the task than at rest."
            : "Your files never leave this browser."}{" "}
          {opening > 0 && <b>Reading {opening} more…</b>}
        </p>
        {!isSimulated && (
          <details class="files">
            <summary>Files: {files.length}</summary>
            <ul>
              {files.map(({ name }, place) => (
                <li key={place}>
                  <span>{name}</span>
                  <button
                    type="button"
                    aria-label={`Remove ${name}`}
                    onClick={() => session.remove(place)}
                  >
                    ×
                  </button>
                </li>
              ))}
            </ul>
          </details>
        )}
        <div class="buttons">
          <button type="button" onClick={() => chooseFile()}>
            {isSimulated ? "Open recordings…" : "Add recordings…"}
          </button>
          {!isSimulated && (
            <button type="button" onClick={() => session.settings.reset()}>
              Remove all
            </button>
          )}
        </div>
      </div>
      {controls("paired", "phi-measure", "lag", "order", "clean", "cut")}
      {!isSimulated && controls("columns", "condition-column")}
      <details>
        <summary>More settings</summary>
        {controls("atoms", "components", "band", "downsample", "difference", "partition")}
        {controls("rank-cuts", "normalize", "lag-time", "time-step", "seed")}
        {!isSimulated && controls("time-column", "trial-column", "gaps", "header", "skip-rows")}
        {!isSimulated && controls("decimal", "layout", "dataset", "exclude", "detect")}
      </details>
    </section>
  );
}
