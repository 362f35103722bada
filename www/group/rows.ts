import type { Report } from "../../pkg/phiscope";

/** One condition of one file. Where it could not be measured, `problem` says why. */
export interface Row {
  file: string;
  condition: string;
  subject: number;
  phi_corrected_bits: number | null;
  phi_low_bits: number | null;
  phi_high_bits: number | null;
  verdict: string | null;
  partition: string[][] | null;
  problem: string | null;
  synergy_bits?: number | null;
  redundancy_bits?: number | null;
}

/** A report holds each column of the group's table as a series. */
export function rowsOf({ series }: Report): Row[] {
  const columns = Object.entries(series).filter(([name]) => name.startsWith("row_"));
  return (series.row_file ?? []).map(
    (_, row) =>
      Object.fromEntries(
        columns.map(([name, values]) => [name.slice(4), values[row]]),
      ) as unknown as Row,
  );
}
