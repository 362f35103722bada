// What a lab's worker does, whether its reservoir reads a text or a signal.
import type { Host, Purpose, Report } from "../../pkg/phiscope";
import { Pool } from "../compute/pool";
import { beginWork } from "../compute/serve";

/** The files of a run: what drives the reservoir, and the user's own weights as they were read. */
export interface Feed<Driver> {
  driver: Driver;
  matrix: Blob | undefined;
}

export type Figures = Report["figures"];

/** Each call cancels any earlier one. */
export interface LabRole<Driver> {
  /** Progress goes to the port, as a share. */
  run(link: string, feed: Feed<Driver>, purpose: Purpose, port?: MessagePort): Promise<Report>;
  /** Estimates a link with each of some changes, side by side. One that is refused has no figures. */
  map(link: string, changes: string[], feed: Feed<Driver>): Promise<Figures[]>;
}

export type Run = (link: string, purpose: Purpose) => Promise<Report>;

/** `prepare` reads what drives the reservoir, and gives the way to run on that. */
export function labRole<Driver>(
  prepare: (
    link: string,
    driver: Driver,
    matrix: Uint8Array | undefined,
    host: Host,
  ) => Promise<Run>,
): LabRole<Driver> {
  // Other roles share this script. A lab's helpers start while it waits for its wasm.
  const pool = self.name === "lab" ? new Pool() : undefined;
  const begin = async (link: string, feed: Feed<Driver>, port?: MessagePort): Promise<Run> => {
    const control = beginWork(port);
    const host = { ...control, pool: pool?.until(control.signal), validated: () => {} };
    const matrix = feed.matrix && new Uint8Array(await feed.matrix.arrayBuffer());
    return prepare(link, feed.driver, matrix, host);
  };
  return {
    run: async (link, feed, purpose, port) => (await begin(link, feed, port))(link, purpose),
    async map(link, changes, feed) {
      const run = await begin(link, feed);
      const estimate = (change: string): Promise<Figures> =>
        run(`${link}&${change}`, "cell").then(
          ({ figures }) => figures,
          (error: Error) => (error.name === "InputError" ? {} : Promise.reject(error)),
        );
      return Promise.all(changes.map(estimate));
    },
  };
}
