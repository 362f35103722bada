import { Corpus } from "../../pkg/phiscope";
import type { Inspected } from "../compute/files";
import { corpusReader } from "./source";

export const hash = {
  /** Fails with the reason if the text cannot be used. */
  async inspect(name: string, file: Blob): Promise<Inspected> {
    const corpus = await corpusReader(Corpus)({ name, key: "", files: [file] });
    return { hash: corpus.hash(), copy: new Blob([await file.arrayBuffer()]) };
  },
};
