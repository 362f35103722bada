import { DataLab, type Diagram, drawNetwork, type Unfolded, unfoldNetwork } from "../../pkg/later";
import { bytesOf, type Inspected } from "../compute/files";
import { beginWork } from "../compute/serve";

function contentsOf(file = new Blob()): Promise<Uint8Array<ArrayBuffer>> {
  return bytesOf(file, DataLab.checkSize);
}

/** `file` has the weights or the table that the link names, if it names any. */
export const network = {
  async inspect(setting: string, name: string, file: Blob): Promise<Inspected> {
    const bytes = await contentsOf(file);
    drawNetwork(`#iit?${new URLSearchParams({ [setting]: name })}`, bytes);
    return { hash: DataLab.hash(bytes), copy: new Blob([bytes]) };
  },

  draw: async (link: string, file: Blob | undefined): Promise<Diagram> =>
    drawNetwork(link, await contentsOf(file)),

  async unfold(link: string, file: Blob | undefined, port: MessagePort): Promise<Unfolded> {
    const control = beginWork(port);
    return unfoldNetwork(link, await contentsOf(file), control);
  },
};
