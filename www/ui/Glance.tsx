import type { JSX } from "preact";
import type { Session } from "../session/session";
import { numberIn } from "./Figure";

/** A label, a metric and its decimals. */
export type Glanced = [string, string, number];

/** On a phone the cards are below the controls, so their figures are repeated where a thumb is. */
export function Glance({
  session,
  figures,
}: {
  session: Session;
  figures: Glanced[];
}): JSX.Element {
  const [report, caveat] = [session.shown.value?.report, session.caveat.value];
  return (
    <p class="glance" aria-hidden="true" data-caveat={caveat}>
      {figures.map(([label, metric, digits]) => (
        <span key={metric}>
          {label} <b>{numberIn(report, metric)?.toFixed(digits) ?? "–"}</b>
        </span>
      ))}
      {caveat && <span class="tag">{caveat}</span>}
    </p>
  );
}
