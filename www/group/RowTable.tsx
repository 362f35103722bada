import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { bits } from "../ui/measures";
import { Table } from "../ui/Table";
import { type Row, rowsOf } from "./rows";

/** Every file's every condition. */
export function RowTable({ report }: { report: Report }): JSX.Element {
  const hasAtoms = report.settings.atoms === "on";
  const cells = (row: Row): (JSX.Element | string)[] => [
    row.file,
    row.condition || "–",
    <>
      {row.problem ? "not measured" : bits(row.phi_corrected_bits)}
      {row.phi_low_bits !== null && (
        <small class="range">
          {bits(row.phi_low_bits)} to {bits(row.phi_high_bits)}
        </small>
      )}
    </>,
    ...(hasAtoms ? [bits(row.synergy_bits), bits(row.redundancy_bits)] : []),
    row.verdict ?? "–",
    row.problem ?? inWords(row.partition ?? []),
  ];
  const atoms = hasAtoms ? ["Synergy", "Redundancy"] : [];
  return (
    <section class="card wide conditions">
      <h2>Each file and condition</h2>
      <Table
        headings={["File", "Condition", "Φ, bits", ...atoms, "Verdict", "Its cut"]}
        rows={rowsOf(report).map(cells)}
      />
      <p class="help">
        Each Φ has its bias taken off, and the ranges are 95 % intervals. The CSV download has these
        rows, with their p-values and notes.
      </p>
    </section>
  );
}

/** The largest part goes without saying. */
function inWords(parts: string[][]): string {
  const smaller = parts.toSorted((a, b) => a.length - b.length).slice(0, -1);
  return [...smaller.map((part) => part.join(", ")), "the others"].join(" | ");
}
