import { checkSize, hash, readMatrix, SignalLab } from "../../pkg/signal";
import { bytesOf, type Inspected } from "../compute/files";
import { labRole } from "../lab/role";

let kept: SignalLab | undefined;

/** What drives it is the user's table, or nothing for a built-in signal. */
export const lab = {
  ...labRole<Blob | undefined>(async (link, table, matrix, host) => {
    kept ??= new SignalLab();
    const own = kept;
    if (!own.holds(link)) await own.read(link, table && (await bytesOf(table, checkSize)), host);
    return (link, purpose) => own.run(link, matrix, purpose, host);
  }),
  pictures: () => ({ drawing: kept?.drawing() ?? null, wiring: kept?.wiring() ?? null }),
  predictions: () => kept?.predictions(),
};

export const files = {
  async inspect(file: Blob): Promise<Inspected> {
    const bytes = await bytesOf(file, checkSize);
    return { hash: hash(bytes), copy: new Blob([bytes]) };
  },
  /** A file of weights, as either lab takes it. */
  matrix: async (file: Blob): Promise<Blob> =>
    new Blob([readMatrix(await bytesOf(file, checkSize)) as Uint8Array<ArrayBuffer>]),
};
