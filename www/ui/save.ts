import { download } from "../compute/downloads";
import { reportsWorker } from "../compute/workers";
import type { Session } from "../session/session";
import { differencesFromPin, settingsInWords } from "../settings/words";
import { colour } from "./theme";

export async function saveJson(session: Session): Promise<void> {
  const json = JSON.stringify(session.exported(), null, 2);
  save(session, "json", new Blob([json], { type: "application/json" }));
}

export async function saveCsv(session: Session): Promise<void> {
  const json = JSON.stringify(session.exported());
  const csv = session.rowsAsCsv() ?? (await reportsWorker.call((api) => api.reportCsv(json)));
  save(session, "csv", new Blob([csv], { type: "text/csv" }));
}

/** A picture of the view's results, over a caption that names their input and settings. */
export async function savePng(session: Session): Promise<void> {
  const library = (): Promise<typeof import("modern-screenshot")> => import("modern-screenshot");
  const { domToBlob } = await download("the tool that draws a PNG", library);
  const results = document.querySelector(".results") as HTMLElement;
  const caption = results.appendChild(document.createElement("p"));
  caption.className = "help wide caption";
  caption.textContent = captionOf(session);
  const picture = domToBlob(results, { scale: 2, backgroundColor: colour("card") });
  save(session, "png", await picture.finally(() => caption.remove()));
}

/** The settings may have changed while the tool was downloading, so it asks what is on screen. */
function captionOf({ settings, result, shown, pinned }: Session): string {
  const report = result.value ?? shown.value?.report;
  if (!report) return "";
  const run = `phiscope ${report.version}, ${report.command}. ${settingsInWords(settings, report.settings)}.`;
  return pinned.value ? `${run} ${differencesFromPin(settings, pinned.value.values)}` : run;
}

export function save({ settings }: Session, extension: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = `phiscope-${settings.command}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
