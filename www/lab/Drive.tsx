import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { numberIn } from "../ui/Figure";

const TERMS = [
  ["base_drive_std", "Weights and input"],
  ["attention_drive_std", "Attention"],
  ["quadratic_drive_std", "Quadratic"],
] as const;

/** How large each term of the drive is. */
export function Drive({ report }: { report: Report | undefined }): JSX.Element {
  const largest = Math.max(1, ...TERMS.map(([metric]) => numberIn(report, metric) ?? 0));
  const forgets = report?.metrics.forgets;
  return (
    <section class="card">
      <h2>What drives a unit</h2>
      <p class="help">
        At each step, a unit adds up three inputs, and squashes the sum to between −1 and 1. The
        bars show how much each input varies, as a standard deviation.
      </p>
      {TERMS.map(([metric, label]) => (
        <div key={metric} class="bar">
          <span>{label}</span>
          <b>{numberIn(report, metric)?.toFixed(2) ?? "…"}</b>
          <i style={{ width: `${(100 * (numberIn(report, metric) ?? 0)) / largest}%` }} />
        </div>
      ))}
      <div class="bar">
        <span>Forgets where it started</span>
        <b>{forgets === undefined ? "…" : forgets ? "yes" : "no"}</b>
      </div>
      <p class="help">
        A reservoir that is driven too hard by its own state turns chaotic: two copies that read the
        same input never come to agree.
      </p>
    </section>
  );
}
