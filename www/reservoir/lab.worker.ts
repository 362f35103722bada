import { Corpus, type Report, ReservoirLab } from "../../pkg/phiscope";
import { Pool } from "../compute/pool";
import { beginWork } from "../compute/serve";
import { corpusReader, type TextSource } from "../text/source";

export type Purpose = Parameters<ReservoirLab["run"]>[2];

const corpusOf = corpusReader(Corpus);
const pool = new Pool();
let kept: ReservoirLab | undefined;

export const lab = {
  /** Cancels any earlier run. Progress goes to the port, as a share. */
  async run(link: string, text: TextSource, purpose: Purpose, port: MessagePort): Promise<Report> {
    const control = beginWork(port);
    const host = { ...control, pool: pool.until(control.signal), validated: () => {} };
    kept ??= new ReservoirLab();
    return kept.run(link, await corpusOf(text), purpose, host);
  },
  pictures: () => ({ trace: kept?.trace() ?? null, wiring: kept?.wiring() ?? null }),
  read: (typed: string) => kept?.read(typed) ?? null,
};
