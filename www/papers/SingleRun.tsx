import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";

/** The result of one run, which has figures but no claims. */
export function SingleRun({ report }: { report: Report }): JSX.Element {
  const pairs = Object.entries(report.settings).map(([name, value]) => [name, String(value)]);
  const link = `#${encodeURIComponent(report.command)}?${new URLSearchParams(pairs)}`;
  const hasView = ["reservoir", "agent", "scoreboard", "phi"].includes(report.command);
  return (
    <article class="study">
      <h2>One run of phiscope {report.command}</h2>
      {report.notes.map(({ text }) => (
        <p key={text} class="note">
          {text}
        </p>
      ))}
      <dl class="card metrics">
        {Object.entries(report.metrics).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              {typeof value === "number" ? Number(value.toPrecision(6)) : `${value ?? "none"}`}
            </dd>
          </div>
        ))}
      </dl>
      {hasView && <a href={link}>Run its settings here</a>}
    </article>
  );
}
