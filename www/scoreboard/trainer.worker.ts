import { type Point, type Report, runTask, ScoreboardLab } from "../../pkg/phiscope";
import { pause } from "../compute/pause";
import { work } from "../compute/serve";
import { corpusOf, type TextSource } from "../text/source";

let kept: ScoreboardLab | undefined;

export const trainer = {
  /** Trains one entry on this worker alone. The points of its curve go to the port. */
  async train(link: string, place: number, text: TextSource, port: MessagePort): Promise<Report> {
    const signal = work.begin();
    const pausable = { pause: () => pause(signal) };
    kept ??= new ScoreboardLab();
    return kept.train(link, place, await corpusOf(text), {
      ...pausable,
      threads: 1,
      spawn: (task) => runTask(task, pausable),
      progress: () => {},
      validated: (point: Point) => port.postMessage(point),
    });
  },
  write: (place: number, prompt: string, temperature: number, seed: number) =>
    kept?.write(place, prompt, temperature, seed) ?? null,
};
