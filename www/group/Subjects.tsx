import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { Chart, type Line } from "../ui/Chart";
import { colour } from "../ui/theme";
import type { uPlot } from "../ui/uplot";
import { rowsOf } from "./rows";

const COLOURS = ["blue", "orange", "green", "purple"] as const;

/** Each subject's Φ in the compared conditions, or else in the first few. */
export function Subjects({ report }: { report: Report }): JSX.Element {
  const { paired, conditions, subjects } = report.metrics;
  const rows = rowsOf(report);
  const x = Array.from({ length: subjects as number }, (_, place) => place + 1);
  const has = (name: string): boolean => rows.some((row) => isIn(row.condition, name));
  const compared = (paired as string[] | undefined)?.filter(has) ?? [];
  const names = compared.length > 0 ? compared : (conditions as string[]);
  const lines = COLOURS.slice(0, names.length).map((own, place): Line => {
    const name = names[place] ?? "";
    const inIt = rows.filter((row) => isIn(row.condition, name));
    const values = x.map((at) => inIt.find((row) => row.subject === at)?.phi_corrected_bits);
    return { label: name || "Φ", colour: own, style: "marker", values };
  });
  return (
    <section class="card double">
      <h2>Each subject's Φ</h2>
      <Chart
        description="Each subject's Φ, by condition"
        x={x}
        lines={lines}
        xLabel="subject, in the order of the table below"
        yLabel="bits"
        height={230}
        digits={4}
        decorate={joinSubjects}
      />
    </section>
  );
}

/** A line between each subject's conditions, since it is the change that is tested. */
function joinSubjects(plot: uPlot): void {
  const [{ ctx }, [subjects, ...lines]] = [plot, plot.data];
  ctx.save();
  ctx.globalAlpha = 0.45;
  ctx.strokeStyle = colour("muted");
  ctx.lineWidth = 2 * devicePixelRatio;
  for (const [place, subject] of Array.from(subjects ?? []).entries()) {
    ctx.beginPath();
    for (const value of lines.flatMap((line) => line[place] ?? [])) {
      ctx.lineTo(plot.valToPos(subject, "x", true), plot.valToPos(value, "y", true));
    }
    ctx.stroke();
  }
  ctx.restore();
}

function isIn(condition: string, name: string): boolean {
  return condition.toLowerCase() === name.toLowerCase();
}
