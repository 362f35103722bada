import { Corpus, ScoreboardLab, type Standing, scoreboardReport } from "../../pkg/scoreboard";
import { beginWork } from "../compute/serve";
import { corpusReader, type TextSource } from "../text/source";

const corpusOf = corpusReader(Corpus);
let kept: ScoreboardLab | undefined;

export const trainer = {
  /** Trains one entry on this worker alone. The points of its curve go to the port. */
  async train(link: string, id: string, text: TextSource, port: MessagePort): Promise<Standing> {
    const control = beginWork();
    kept ??= new ScoreboardLab();
    return kept.train(link, id, await corpusOf(text), {
      ...control,
      validated: (point) => port.postMessage(point),
    });
  },
  report: async (link: string, text: TextSource, standings: Standing[], seconds: number) =>
    scoreboardReport(link, await corpusOf(text), standings, seconds),
  write: (id: string, prompt: string, temperature: number, seed: number) =>
    kept?.write(id, prompt, temperature, seed) ?? null,
};
