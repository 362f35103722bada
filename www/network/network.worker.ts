import { DataLab, type Diagram, drawNetwork, type Unfolded, unfoldNetwork } from "../../pkg/later";
import { beginWork } from "../compute/serve";

async function bytesOf(file: Blob | undefined): Promise<Uint8Array<ArrayBuffer>> {
  DataLab.checkSize(file?.size ?? 0);
  return new Uint8Array((await file?.arrayBuffer()) ?? new ArrayBuffer(0));
}

/** `file` has the weights or the table that the link names, if it names any. */
export const network = {
  async inspect(setting: string, name: string, file: Blob): Promise<{ hash: string; copy: Blob }> {
    const bytes = await bytesOf(file);
    drawNetwork(`#iit?${new URLSearchParams({ [setting]: name })}`, bytes);
    return { hash: DataLab.hash(bytes), copy: new Blob([bytes]) };
  },

  draw: async (link: string, file: Blob | undefined): Promise<Diagram> =>
    drawNetwork(link, await bytesOf(file)),

  async unfold(link: string, file: Blob | undefined, port: MessagePort): Promise<Unfolded> {
    const control = beginWork(port);
    return unfoldNetwork(link, await bytesOf(file), control);
  },
};
