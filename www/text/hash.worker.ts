import { serve } from "../compute/serve";
import { corpusOf, type TextSource } from "./source";

const api = {
  /** Fails with the reason if the text cannot be used. */
  hash: async (source: TextSource): Promise<string> => (await corpusOf(source)).hash(),
};

export type HashApi = typeof api;
serve(api);
