import type { ComponentChildren, JSX } from "preact";
import type { Report, Value } from "../../pkg/phiscope";

/** How to say a figure. */
export interface Headline {
  /** Its name in a report. */
  metric: string;
  title: string;
  unit: string;
  digits: number;
  meaning: string;
  /** Whether it may be of any size, so that `digits` counts significant digits and not decimals. */
  isLogarithmic?: boolean;
}

interface Props {
  headline: Headline;
  /** None while it is awaited. */
  value: Value | undefined;
  /** A sentence on this value. */
  detail?: string | undefined;
  /** Why the figure is not final, in a word. */
  caveat?: string | undefined;
  pinned?: Value | undefined;
  /** Why the pinned run has no figure to compare with this one. */
  unlikePinned?: string | undefined;
  children?: ComponentChildren;
}

const NOT_MEASURED: Value = { kind: "undefined", words: "not measured", reason: "" };

export function valueIn(report: Report | undefined, metric: string): Value | undefined {
  return report && (report.figures[metric]?.value ?? NOT_MEASURED);
}

export function numberOf(value: Value | undefined): number | undefined {
  return value?.kind === "number" ? value.number : undefined;
}

export function numberIn(report: Report | undefined, metric: string): number | undefined {
  const value = report?.metrics[metric];
  return typeof value === "number" ? value : undefined;
}

/** A number as `show` writes it, or the words that stand in its place. */
export function said(value: Value, show: (number: number) => string): string {
  return value.kind === "number" ? show(value.number) : value.words;
}

/** A number as its headline shows it. */
export function written(
  number: number,
  { digits, isLogarithmic }: Pick<Headline, "digits" | "isLogarithmic">,
): string {
  const decimals =
    isLogarithmic && number !== 0 ? digits - 1 - Math.floor(Math.log10(Math.abs(number))) : digits;
  return number.toFixed(Math.max(0, Math.min(decimals, 12))).replace("-", "−");
}

/** Why there is no number, if the core says. */
export function reasonOf(value: Value | undefined): string | undefined {
  return (value?.kind !== "number" && value?.reason) || undefined;
}

/** A card with one large figure, its unit and a sentence on what it means. */
export function Figure({
  headline,
  value,
  detail,
  caveat,
  pinned,
  unlikePinned,
  children,
}: Props): JSX.Element {
  const { metric, title, unit, meaning } = headline;
  const [before, reason] = [unlikePinned ? undefined : numberOf(pinned), reasonOf(value)];
  const change = (difference: number): string => {
    const size = written(Math.abs(difference), headline);
    return Number(size) === 0 ? "same as pinned" : `${difference < 0 ? "−" : "+"}${size} on pinned`;
  };
  return (
    <section
      class="card figure"
      data-metric={metric}
      data-value={numberOf(value)}
      data-caveat={caveat}
    >
      <h2>
        {title} {caveat && <span class="tag">{caveat}</span>}
      </h2>
      <p class="value">
        {value?.kind === "number" ? (
          <>
            <strong>{written(value.number, headline)}</strong> {unit}{" "}
            {before !== undefined && <span class="change">{change(value.number - before)}</span>}
          </>
        ) : (
          <strong class="words">{value?.words ?? "…"}</strong>
        )}
      </p>
      {detail && <p class="detail">{detail}</p>}
      {unlikePinned && <p class="help">{unlikePinned}</p>}
      {reason && <p class="help">Why: {reason}.</p>}
      <p class="help">{meaning}</p>
      {children}
    </section>
  );
}
