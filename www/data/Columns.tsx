import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ColumnRole, ColumnSurvey, Survey } from "../../pkg/later";
import { laterWorker } from "../compute/workers";
import { READING } from "../settings/reading";
import { changesForRole, ROLE_LABELS } from "./roles";
import type { DataSession } from "./session";
import "../styles/columns.css";

const MAX_SHOWN = 300;

const worker = laterWorker("survey");

/** Each column of the user's file, with its role, which can be changed here. */
export function Columns({ session }: { session: DataSession }): JSX.Element | null {
  const { survey, isStale } = useSurvey(session);
  if (!survey) return null;
  const roles = survey.columns.map(({ role }) => role);
  const measured = roles.filter((role) => role === "variable").length;
  return (
    <section class="card columns" aria-busy={isStale}>
      <h2>The file's columns</h2>
      <p class="help">
        {measured} of its {roles.length} columns are measured. Each trace spans all{" "}
        {survey.rows.toLocaleString("en")} rows.
        {roles.length > MAX_SHOWN && ` The first ${MAX_SHOWN} columns are shown.`}
      </p>
      <ol>
        {survey.columns.slice(0, MAX_SHOWN).map((column, place) => (
          <li key={`${place} ${column.name}`} data-role={column.role}>
            <b>{column.name}</b>
            <Trace column={column} />
            <select
              aria-label={`Role of column ${place + 1}, ${column.name}`}
              value={column.role}
              // With no column named, the signals would be found afresh.
              disabled={column.role === "variable" && measured === 1}
              onChange={({ currentTarget }) => {
                const role = currentTarget.value as ColumnRole;
                if (isStale) currentTarget.value = column.role;
                else session.settings.change(changesForRole(roles, place, role));
              }}
            >
              {Object.entries(ROLE_LABELS).map(([role, label]) => (
                <option key={role} value={role}>
                  {label}
                </option>
              ))}
            </select>
            <span class="help">because {column.reason}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}

/** The open file's survey. It is stale while one for newer settings is being made. */
function useSurvey({ settings, input }: DataSession): { survey?: Survey; isStale: boolean } {
  const file = input.own.value;
  const reading = JSON.stringify(READING.map((name) => settings.values.value[name]));
  const [made, setMade] = useState<{ key: string; reading: string; survey: Survey }>();
  useEffect(() => {
    if (!file) return;
    const [stop, link] = [new AbortController(), settings.link.peek()];
    worker
      .run(stop.signal, (api) => api.columns(link, file.blob))
      .then(
        (survey) => setMade({ key: file.key, reading, survey }),
        // The measurement says why the file cannot be read.
        () => stop.signal.aborted || setMade(undefined),
      );
    worker.release();
    return () => stop.abort();
  }, [file?.key, reading]);
  const survey = made?.key === file?.key ? made?.survey : undefined;
  return { survey, isStale: made?.reading !== reading };
}

function Trace({ column: { name, trace, text } }: { column: ColumnSurvey }): JSX.Element {
  const known = trace.filter((value) => typeof value === "number");
  if (known.length === 0) return <q>{text}</q>;
  const [least, most] = [Math.min(...known), Math.max(...known)];
  const steps = trace.map((value, at) => {
    if (typeof value !== "number") return "";
    const height = most > least ? (most - value) / (most - least) : 0.5;
    return `${typeof trace[at - 1] === "number" ? "L" : "M"}${at} ${height.toFixed(3)}h0`;
  });
  return (
    <svg
      viewBox={`0 0 ${trace.length} 1`}
      preserveAspectRatio="none"
      role="img"
      aria-label={`${name} over all rows`}
    >
      <path d={steps.join("")} />
    </svg>
  );
}
