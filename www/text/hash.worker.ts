import { corpusOf } from "./source";

export const hash = {
  /** Fails with the reason if the text cannot be used. */
  async inspect(name: string, file: Blob): Promise<{ hash: string; copy: Blob }> {
    // The worker may outlive this file, and another of its name must not be taken for it.
    const corpus = await corpusOf({ name, key: String(Math.random()), files: [file] });
    return { hash: corpus.hash(), copy: new Blob([await file.arrayBuffer()]) };
  },
};
