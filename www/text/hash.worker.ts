import { Corpus } from "../../pkg/phiscope";
import { corpusReader } from "./source";

export const hash = {
  /** Fails with the reason if the text cannot be used. */
  async inspect(name: string, file: Blob): Promise<{ hash: string; copy: Blob }> {
    const corpus = await corpusReader(Corpus)({ name, key: "", files: [file] });
    return { hash: corpus.hash(), copy: new Blob([await file.arrayBuffer()]) };
  },
};
