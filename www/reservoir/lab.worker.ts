import { type Report, ReservoirLab } from "../../pkg/phiscope";
import { Newest } from "../compute/pause";
import { Pool } from "../compute/pool";
import { serve } from "../compute/serve";
import { corpusOf, type TextSource } from "../text/source";

export type Purpose = Parameters<ReservoirLab["run"]>[2];

const pool = new Pool();
const work = new Newest();
let lab: ReservoirLab | undefined;

const api = {
  /** Cancels any earlier run. Progress goes to the port, as a share. */
  async run(link: string, text: TextSource, purpose: Purpose, port: MessagePort): Promise<Report> {
    const host = pool.host(work.begin(), (_, share) => port.postMessage(share));
    lab ??= new ReservoirLab();
    return lab.run(link, await corpusOf(text), purpose, host);
  },
  pictures: () => ({ trace: lab?.trace() ?? null, wiring: lab?.wiring() ?? null }),
  read: (typed: string) => lab?.read(typed) ?? null,
};

export type LabApi = typeof api;
serve(api);
