import { signal } from "@preact/signals";
import { RemoteWorker } from "../compute/remote";
import type { TextSource } from "./source";

declare const SITE_HAS_TEXT8: boolean;

/** Enough of a SHA-256 to tell texts apart, and short enough for a link. */
const HASH_DIGITS = 16;

/** The two settings that name a text. */
export interface TextChoice {
  corpus: string;
  "corpus-hash": string;
}

interface BuiltIn {
  name: string;
  label: string;
  about: string;
  paths: string[];
}

export const BUILT_IN: BuiltIn[] = [
  {
    name: "sample",
    label: "Sample",
    about: "English prose, model-written for phiscope.",
    paths: [],
  },
  {
    name: "moby-dick",
    label: "Moby-Dick",
    about: "Herman Melville's novel of 1851, in the public domain.",
    paths: ["texts/moby-dick.txt"],
  },
  {
    name: "text8",
    label: "text8",
    about:
      "Matt Mahoney's cleaning of English Wikipedia: as much of each split as the papers read.",
    paths: ["train", "valid", "test"].map((split) => `texts/text8/${split}.txt`),
  },
].filter(({ name }) => name !== "text8" || SITE_HAS_TEXT8);

/** The user's own texts, each with its hash as its key. They live in this tab's memory only. */
export const ownTexts = signal<TextSource[]>([]);

const fetched = new Map<string, TextSource>();

/** The text that the settings name. It fails, naming the text, if that is not at hand. */
export async function sourceFor(choice: TextChoice): Promise<TextSource> {
  const own = ownTextFor(choice);
  if (own) return own;
  const builtIn = BUILT_IN.find(({ name }) => name === choice.corpus);
  if (!builtIn) {
    throw new Error(
      `These settings are for the text “${choice.corpus.slice(0, 60)}”, which is not here. ` +
        "Open that file under Text, or choose another text.",
    );
  }
  const { name, paths } = builtIn;
  const source = fetched.get(name) ?? { name, key: name, files: await Promise.all(paths.map(get)) };
  fetched.set(name, source);
  return source;
}

export function ownTextFor({ "corpus-hash": hash }: TextChoice): TextSource | undefined {
  return ownTexts.value.find(({ key }) => hash && key === hash.slice(0, HASH_DIGITS));
}

/** Checks a text of the user's, and gives the settings that name it. */
export async function addOwnText(name: string, file: Blob): Promise<TextChoice> {
  const worker = new RemoteWorker("hash");
  const hash = await worker
    .call((api) => api.hash({ name, key: "", files: [file] }))
    .finally(() => worker.stop());
  const key = hash.slice(0, HASH_DIGITS);
  // A copy, since a file that is edited after it was chosen can no longer be read.
  const files = [new Blob([await file.arrayBuffer()])];
  ownTexts.value = [...ownTexts.value.filter((own) => own.key !== key), { name, key, files }];
  return { corpus: name, "corpus-hash": key };
}

async function get(path: string): Promise<Blob> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} could not be loaded (status ${response.status}).`);
  return response.blob();
}
