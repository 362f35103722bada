import { Corpus } from "../../pkg/phiscope";

/** A text as it goes to a worker: no files for the sample, one, or the three splits. */
export interface TextSource {
  name: string;
  /** The same for the same text, so that a worker can keep the one it has read. */
  key: string;
  files: Blob[];
}

let last: { name: string; key: string; corpus: Promise<Corpus> } | undefined;

/**
 * A handle for the caller to use up or free. For workers only: cleaning a long text takes seconds.
 */
export async function corpusOf({ name, key, files }: TextSource): Promise<Corpus> {
  const read = async (): Promise<Corpus> => {
    Corpus.checkSize(
      name,
      files.reduce((bytes, file) => bytes + file.size, 0),
    );
    const buffers = await Promise.all(files.map((file) => file.arrayBuffer()));
    return new Corpus(
      name,
      buffers.map((buffer) => new Uint8Array(buffer)),
    );
  };
  if (last?.key !== key || last.name !== name) {
    // Runs that are under way share the text, and it goes with the last of them.
    last?.corpus.then(
      (corpus) => corpus.free(),
      () => {},
    );
    last = { name, key, corpus: read() };
  }
  return (await last.corpus).share();
}
