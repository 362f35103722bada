import { AdaptLab, type Report, type Scene } from "../../pkg/later";
import { bytesOf, type Inspected } from "../compute/files";
import { beginWork } from "../compute/serve";

/** No file of agents comes near this. */
const MAX_BYTES = 100e6;

let made: AdaptLab | undefined;

function lab(): AdaptLab {
  made ??= new AdaptLab();
  return made;
}

function checkSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw new Error("it is over 100 MB, which no saved agent is");
}

export const adapt = {
  async inspect(file: Blob): Promise<Inspected> {
    const bytes = await bytesOf(file, checkSize);
    return { hash: AdaptLab.hash(bytes), copy: new Blob([bytes]) };
  },

  /** With no file, the agents practise first. Progress goes to the port. */
  async open(link: string, file: Blob | undefined, port: MessagePort): Promise<void> {
    const control = beginWork(port);
    const bytes = file && (await bytesOf(file, checkSize));
    control.signal.throwIfAborted();
    return lab().open(link, bytes, control);
  },
  step: (): Scene | null => lab().step(),
  intervene: (mishap: string): string => lab().intervene(mishap),
  examine: (link: string, port: MessagePort): Promise<Report> =>
    lab().examine(link, beginWork(port)),
};
