import type { Report } from "../../pkg/phiscope";
import { colour } from "./theme";

export function saveJson(report: Report): void {
  save(report, "json", new Blob([JSON.stringify(report, null, 2)], { type: "application/json" }));
}

/** One value a row: the settings, the metrics, then each series point by point. */
export async function saveCsv(report: Report): Promise<void> {
  const { default: Papa } = await import("papaparse");
  const single = (kind: string, values: object): unknown[][] =>
    Object.entries(values).map(([name, value]) => [
      kind,
      name,
      null,
      Array.isArray(value) ? value.join(value.some(Array.isArray) ? ";" : ",") : value,
    ]);
  const data = [
    ...single("setting", report.settings),
    ...single("metric", report.metrics),
    ...Object.entries(report.series).flatMap(([name, values]) =>
      values.map((value, index) => ["series", name, index + 1, value]),
    ),
  ];
  // A file's name must not run as a formula in a spreadsheet.
  const csv = Papa.unparse(
    { fields: ["kind", "name", "position", "value"], data },
    { escapeFormulae: true },
  );
  save(report, "csv", new Blob([csv], { type: "text/csv" }));
}

/** A picture of the view's results. */
export async function savePng(report: Report): Promise<void> {
  const { domToBlob } = await import("modern-screenshot");
  const results = document.querySelector(".results") as HTMLElement;
  save(report, "png", await domToBlob(results, { scale: 2, backgroundColor: colour("card") }));
}

function save(report: Report, extension: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = `phiscope-${report.command}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
