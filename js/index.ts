// The npm package's library: phiscope's experiments as functions, in Node or a browser.
// Each runs on the calling thread, so a page should call them from a worker.
import initLater, { AgentSeeds, DataLab } from "../pkg/later.js";
import initCore, {
  type AgentSettings,
  Corpus,
  type PhiSettings,
  type Report,
  ReservoirLab,
  type ReservoirSettings,
  runTask,
} from "../pkg/phiscope.js";

export type { AgentSettings, PhiSettings, Report, ReservoirSettings };

/** A file's contents. */
export type Contents = string | Uint8Array;

export interface ReservoirOptions {
  /** In place of the built-in sample. */
  text?: Contents;
  /** Stops the run, which then rejects with an `AbortError`. */
  signal?: AbortSignal;
  onProgress?: (stage: string, share: number) => void;
}

/** A reservoir's Φ, prediction and memory, as from `phiscope reservoir --json`. */
export async function reservoir(
  settings: Partial<ReservoirSettings> = {},
  { text, signal, onProgress = () => {} }: ReservoirOptions = {},
): Promise<Report> {
  await loadCore();
  const named = text === undefined ? settings : { corpus: "your text", ...settings };
  const name = named.corpus ?? "sample";
  if (text === undefined && name !== "sample") {
    throw new Error(`the text "${name}" is not here: pass its contents as the option text`);
  }
  const pausable = {
    async pause(): Promise<void> {
      if (signal) await new Promise((resume) => setTimeout(resume));
      if (signal?.aborted) throw new DOMException("The run was stopped.", "AbortError");
    },
  };
  const corpus = new Corpus(name, text === undefined ? [] : [bytesOf(text)]);
  return withFreed(new ReservoirLab(), (lab) =>
    lab.run(linkTo("reservoir", named), corpus, "settled", {
      ...pausable,
      threads: 1,
      spawn: (task) => runTask(task, pausable),
      progress: onProgress,
      validated: () => {},
    }),
  );
}

/** The Φ of a CSV, TSV or .npy file's contents, as from `phiscope phi FILE --json`. */
export async function phi(table: Contents, settings: Partial<PhiSettings> = {}): Promise<Report> {
  await loadLater();
  const link = linkTo("phi", { data: "your table", ...settings });
  return withFreed(new DataLab(), (lab) => {
    lab.read(link, bytesOf(table));
    return lab.measure(link).report;
  });
}

/** Agents' learning, damage and repair, as from `phiscope agent --json`. */
export async function agent(settings: Partial<AgentSettings> = {}): Promise<Report> {
  await loadLater();
  const link = linkTo("agent", settings);
  return withFreed(new AgentSeeds(link), (seeds) => {
    const add = (job: number): Report => seeds.add(job, AgentSeeds.train(link, job)).report;
    let report = add(0);
    for (let job = 1; job < seeds.jobs(); job++) report = add(job);
    return report;
  });
}

const loadCore = once(initCore, new URL("../pkg/phiscope_bg.wasm", import.meta.url));
const loadLater = once(initLater, new URL("../pkg/later_bg.wasm", import.meta.url));

function once(
  init: (source: { module_or_path: URL | BufferSource }) => Promise<unknown>,
  url: URL,
): () => Promise<unknown> {
  let loaded: Promise<unknown> | undefined;
  // Node's fetch reads no files. Asking for its module by name keeps it out of a bundler's sight.
  const source = (): URL | BufferSource =>
    url.protocol === "file:" ? process.getBuiltinModule("node:fs").readFileSync(url) : url;
  return () => {
    loaded ??= init({ module_or_path: source() });
    return loaded;
  };
}

/** The wasm's memory is not the garbage collector's to see. */
async function withFreed<Held extends { free(): void }, Result>(
  held: Held,
  use: (held: Held) => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await use(held);
  } finally {
    held.free();
  }
}

function linkTo(command: string, settings: object): string {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  return `#${command}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

function bytesOf(contents: Contents): Uint8Array {
  return typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
}
