/** A text as it goes to a worker: no files for the sample, one, or the three splits. */
export interface TextSource {
  name: string;
  /** The same for the same text, so that a worker can keep the one it has read. */
  key: string;
  files: Blob[];
}

/** Each wasm that reads a text has a class of its own for it. */
interface CorpusClass<Corpus> {
  new (name: string, files: Uint8Array[]): Corpus;
  checkSize(name: string, bytes: number): void;
}

/**
 * Makes a function that gives a handle on a text, for its caller to use up or free. It keeps the
 * last text. For workers only: cleaning a long text takes seconds.
 */
export function corpusReader<Corpus extends { share(): Corpus; free(): void }>(
  Class: CorpusClass<Corpus>,
): (source: TextSource) => Promise<Corpus> {
  let last: { name: string; key: string; corpus: Promise<Corpus> } | undefined;
  const read = async (name: string, files: Blob[]): Promise<Corpus> => {
    const size = files.reduce((bytes, file) => bytes + file.size, 0);
    Class.checkSize(name, size);
    const contents = files.map(async (file) => new Uint8Array(await file.arrayBuffer()));
    return new Class(name, await Promise.all(contents));
  };
  return async ({ name, key, files }) => {
    if (last?.key !== key || last.name !== name) {
      // Runs that are under way share the text, and it goes with the last of them.
      last?.corpus.then(
        (corpus) => corpus.free(),
        () => {},
      );
      last = { name, key, corpus: read(name, files) };
    }
    return (await last.corpus).share();
  };
}
