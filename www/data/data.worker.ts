import { DataLab, type Measurement } from "../../pkg/later";
import { bytesOf, type Inspected } from "../compute/files";
import { beginWork } from "../compute/serve";
import type { OwnFile } from "../session/input";

let lab: DataLab | undefined;

/** The browser's own is several times faster, but a page served over plain HTTP has none. */
async function hashOf(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  if (!crypto.subtle) return DataLab.hash(bytes);
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export const data = {
  async inspect(file: Blob): Promise<Inspected> {
    const bytes = await bytesOf(file, DataLab.checkSize);
    return { hash: await hashOf(bytes), copy: new Blob([bytes]) };
  },

  columns: async (link: string, file: Blob): Promise<string[]> =>
    DataLab.columns(link, await bytesOf(file.slice(0, 4e6), DataLab.checkSize)),

  /** With no file, it measures the simulated data that the link names. Progress goes to the port. */
  async measure(link: string, file: OwnFile | undefined, port: MessagePort): Promise<Measurement> {
    const control = beginWork(port);
    lab ??= new DataLab();
    if (!lab.holds(link)) {
      await lab.read(
        link,
        file && (await bytesOf(file.blob, DataLab.checkSize)),
        file?.hash,
        control,
      );
    }
    return lab.measure(link, control);
  },
};
