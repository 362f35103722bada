import type { JSX } from "preact";
import type { Picture } from "../../pkg/later";
import type { Report } from "../../pkg/phiscope";
import { Chart, type Line } from "../ui/Chart";
import { numberIn } from "../ui/Figure";

interface Props {
  report: Report;
  picture: Picture;
}

/** The variables' mean power, before and after the cleaning, with each removed wave marked. */
export function Spectrum({ report, picture: { spectrum } }: Props): JSX.Element {
  if (!spectrum) {
    return (
      <section class="card spectrum double">
        <h2>The spectrum</h2>
        <p class="help">The trials are too short to have one.</p>
      </section>
    );
  }
  const { frequencies, before, after } = spectrum;
  const nearest = (wave: number): number => {
    const distances = frequencies.map((frequency) => Math.abs(frequency - wave));
    return distances.indexOf(Math.min(...distances));
  };
  const waves = (report.metrics.removed_frequencies as number[]).map(nearest);
  const isChanged = before.some((power, place) => power !== after[place]);
  const lines: Line[] = [{ label: "as measured", colour: "blue", style: "line", values: after }];
  if (isChanged)
    lines.unshift({ label: "before", colour: "orange", style: "line", values: before });
  if (waves.length > 0) {
    const values = before.map((power, place) => (waves.includes(place) ? power : null));
    lines.push({ label: "a wave that was removed", colour: "ink", style: "marker", values });
  }
  const unit = numberIn(report, "time_step") ? "a unit of time" : "a row";
  return (
    <section class="card spectrum double">
      <h2>The spectrum</h2>
      <p class="help">
        How strong each frequency is, on average over the variables.{" "}
        {isChanged ? "What lies between the two lines was removed." : "Cleaning did not change it."}
      </p>
      <Chart
        description="Power against frequency, before and after the cleaning"
        x={frequencies}
        lines={lines}
        xLabel={`frequency, in cycles ${unit}`}
        yLabel="power, in decibels"
        height={250}
        digits={1}
      />
    </section>
  );
}
