import type { ComponentChildren, JSX } from "preact";
import type { Report } from "../../pkg/phiscope";

/** How to find a figure in a report, and how to say it. */
export interface Headline {
  metric: string;
  /** The metric that says why there is no number. */
  status: string;
  title: string;
  unit: string;
  digits: number;
  meaning: string;
}

interface Props {
  headline: Headline;
  report: Report | undefined;
  /** Why the figure is not final, in a word. */
  caveat?: string | undefined;
  pinned?: Report | undefined;
  children?: ComponentChildren;
}

export function numberIn(report: Report | undefined, metric: string): number | undefined {
  const value = report?.metrics[metric];
  return typeof value === "number" ? value : undefined;
}

/** A card with one large figure, its unit and a sentence on what it means. */
export function Figure({ headline, report, caveat, pinned, children }: Props): JSX.Element {
  const { metric, status, title, unit, digits, meaning } = headline;
  const [value, before] = [numberIn(report, metric), numberIn(pinned, metric)];
  // A status is a few words, perhaps followed by a colon and the reason.
  const [, words = "", reason] =
    /^([^:]*):? ?(.*)$/.exec(String(report?.metrics[status] ?? "not measured")) ?? [];
  const change = (difference: number): string =>
    `${difference < 0 ? "−" : "+"}${Math.abs(difference).toFixed(digits)}`;
  return (
    <section class="card figure" data-metric={metric} data-value={value} data-caveat={caveat}>
      <h2>
        {title} {report && caveat && <span class="tag">{caveat}</span>}
      </h2>
      <p class="value">
        {value === undefined ? (
          <strong class="words">{report ? words : "…"}</strong>
        ) : (
          <>
            <strong>{value.toFixed(digits)}</strong> {unit}{" "}
            {before !== undefined && <span class="change">{change(value - before)} on pinned</span>}
          </>
        )}
      </p>
      <p class="help">{report && value === undefined && reason ? `Why: ${reason}.` : meaning}</p>
      {children}
    </section>
  );
}
