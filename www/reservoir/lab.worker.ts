import { Corpus, ReservoirLab } from "../../pkg/phiscope";
import { labRole } from "../lab/role";
import { corpusReader, type TextSource } from "../text/source";

const corpusOf = corpusReader(Corpus);
let kept: ReservoirLab | undefined;

export const lab = {
  ...labRole<TextSource>(async (_, text, matrix, host) => async (link, purpose) => {
    kept ??= new ReservoirLab();
    return kept.run(link, await corpusOf(text), matrix, purpose, host);
  }),
  pictures: () => ({ trace: kept?.trace() ?? null, wiring: kept?.wiring() ?? null }),
  read: (typed: string) => kept?.read(typed) ?? null,
};
