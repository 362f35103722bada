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
  /** Why the pinned run has no figure to compare with this one. */
  unlikePinned?: string | undefined;
  children?: ComponentChildren;
}

export function numberIn(report: Report | undefined, metric: string): number | undefined {
  const value = report?.metrics[metric];
  return typeof value === "number" ? value : undefined;
}

/** A card with one large figure, its unit and a sentence on what it means. */
export function Figure({
  headline,
  report,
  caveat,
  pinned,
  unlikePinned,
  children,
}: Props): JSX.Element {
  const { metric, status, title, unit, digits, meaning } = headline;
  const [value, before] = [numberIn(report, metric), numberIn(pinned, metric)];
  // A status is a few words, perhaps followed by a colon and the reason.
  const [, words = "", reason] =
    /^([^:]*):? ?(.*)$/.exec(String(report?.metrics[status] ?? "not measured")) ?? [];
  const change = (difference: number): string => {
    const size = Math.abs(difference).toFixed(digits);
    return Number(size) === 0 ? "same as pinned" : `${difference < 0 ? "−" : "+"}${size} on pinned`;
  };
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
            {before !== undefined && !unlikePinned && (
              <span class="change">{change(value - before)}</span>
            )}
          </>
        )}
      </p>
      {unlikePinned && <p class="help unlike">{unlikePinned}</p>}
      <p class="help">{report && value === undefined && reason ? `Why: ${reason}.` : meaning}</p>
      {children}
    </section>
  );
}
