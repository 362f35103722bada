import { corpusOf, type TextSource } from "./source";

export const hash = {
  /** Fails with the reason if the text cannot be used. */
  hash: async (source: TextSource): Promise<string> => (await corpusOf(source)).hash(),
};
