import { signal } from "@preact/signals";
import { download, fetchOk } from "../compute/downloads";
import { shared } from "../compute/shared";
import { coreWorker } from "../compute/workers";
import type { BuiltIn, Input, InputKind } from "../session/input";
import type { TextSource } from "./source";

declare const SITE_HAS_TEXT8: boolean;

const BUILT_INS: BuiltIn[] = [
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

const hasher = coreWorker("hash");

/** The views that read a text share the user's texts. */
export const TEXTS: InputKind = {
  noun: "text",
  setting: "corpus",
  builtIns: BUILT_INS,
  hashesBuiltIns: true,
  perFile: [],
  files: signal([]),
  inspect: (name, file) => hasher.callOnce((api) => api.inspect(name, file)),
  request: (name) =>
    `These settings are for the text ${name}, which is not here, since a link never carries a ` +
    "text. Open that file, or paste or choose a text under Text.",
};

const downloads = new Map(
  BUILT_INS.map(({ name, label, paths }) => {
    const get = (): Promise<Blob[]> =>
      Promise.all(paths.map(async (path) => (await fetchOk(path)).blob()));
    return [name, shared(() => download(`the text ${label}`, get))];
  }),
);

/** The text as a worker needs it, or nothing if it is not here. */
export async function sourceOf(input: Input): Promise<TextSource | undefined> {
  const [name, own] = [input.name.value, input.own.value];
  if (own) return { name, key: own.key, files: [own.blob] };
  const files = await downloads.get(name)?.();
  return files && { name, key: name, files };
}
