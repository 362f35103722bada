import { DataLab, type Measurement } from "../../pkg/later";
import { beginWork } from "../compute/serve";

let lab: DataLab | undefined;

async function bytesOf(file: Blob): Promise<Uint8Array<ArrayBuffer>> {
  DataLab.checkSize(file.size);
  return new Uint8Array(await file.arrayBuffer());
}

export const data = {
  async inspect(file: Blob): Promise<{ hash: string; copy: Blob }> {
    const bytes = await bytesOf(file);
    return { hash: DataLab.hash(bytes), copy: new Blob([bytes]) };
  },

  columns: async (link: string, file: Blob): Promise<string[]> =>
    DataLab.columns(link, await bytesOf(file.slice(0, 4e6))),

  /** With no file, it measures the simulated data that the link names. Progress goes to the port. */
  async measure(link: string, file: Blob | undefined, port: MessagePort): Promise<Measurement> {
    const control = beginWork(port);
    lab ??= new DataLab();
    if (!lab.holds(link)) await lab.read(link, file && (await bytesOf(file)), control);
    return lab.measure(link, control);
  },
};
