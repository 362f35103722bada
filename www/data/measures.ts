import type { Report } from "../../pkg/phiscope";
import type { Line } from "../ui/Chart";
import { MEASURES, type Measure, metricOf } from "../ui/measures";

export function chosenIn(report: Report): Measure {
  return MEASURES.find(({ name }) => name === report.settings["phi-measure"]) as Measure;
}

/** A line for each measure, from the series whose names begin with `along`. */
export function linesAlong(report: Report, along: string): Line[] {
  return MEASURES.map((measure) => ({
    label: measure.short,
    colour: measure.colour,
    style: measure === chosenIn(report) ? "dots" : "line",
    values: report.series[`${along}_${metricOf(measure)}`] ?? [],
  }));
}

/** The colour of a partition's part. */
export function colourOfPart(part = 0): string {
  return `var(--${["blue", "orange", "green", "purple"][part % 4]})`;
}
