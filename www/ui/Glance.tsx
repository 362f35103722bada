import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { numberIn } from "./Figure";

/** A label, a metric and its decimals. */
export type Glanced = [string, string, number];

/** On a phone the cards are below the controls, so their figures are repeated where a thumb is. */
export function Glance(props: { report: Report | undefined; figures: Glanced[] }): JSX.Element {
  return (
    <p class="glance" aria-hidden="true">
      {props.figures.map(([label, metric, digits]) => (
        <span key={metric}>
          {label} <b>{numberIn(props.report, metric)?.toFixed(digits) ?? "–"}</b>
        </span>
      ))}
    </p>
  );
}
