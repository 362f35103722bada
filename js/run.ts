import init, { type Report, run } from "../pkg/library.js";
import { checked } from "./arguments.js";

export interface Options {
  /** Stops the run, which then rejects with an `AbortError`. */
  signal?: AbortSignal;
  /** Hears what share of each stage is done. If it throws, the run stops and rejects with that. */
  onProgress?: (stage: string, share: number) => void;
}

let loaded: Promise<unknown> | undefined;

/** Runs any experiment of the registry. `files` has the contents of each that the settings name. */
export async function runExperiment(
  command: string,
  settings: object,
  files: Map<string, Uint8Array>,
  options: Options,
): Promise<Report> {
  const { signal, onProgress, ...unknown } = checked("options", options);
  const [stray] = Object.keys(unknown);
  if (stray !== undefined) throw new TypeError(`there is no option named "${stray}"`);
  const link = linkTo(command, checked("settings", settings));
  loaded ??= init({ module_or_path: wasmSource() });
  await loaded;

  // An exception must not pass through the wasm, which could not clean up behind it.
  const failure = new AbortController();
  const check = (): void => {
    failure.signal.throwIfAborted();
    if (signal?.aborted) throw new DOMException("The run was stopped.", "AbortError");
  };
  check();
  const running = run(link, [...files.keys()], [...files.values()], {
    async pause() {
      if (signal) await new Promise((resume) => setTimeout(resume));
      if (signal?.aborted || failure.signal.aborted) throw new DOMException("", "AbortError");
    },
    progress(stage, share) {
      try {
        if (!failure.signal.aborted) onProgress?.(stage, share);
      } catch (error) {
        failure.abort(error);
      }
    },
    validated() {},
  });
  return running.finally(check);
}

function wasmSource(): URL | BufferSource {
  const url = new URL("../pkg/library_bg.wasm", import.meta.url);
  // Node's fetch reads no files. Asking for its module by name keeps it out of a bundler's sight.
  return url.protocol === "file:" ? process.getBuiltinModule("node:fs").readFileSync(url) : url;
}

function linkTo(command: string, settings: object): string {
  const pairs = Object.entries(settings).map(([name, value]) => [name, String(value)]);
  return `#${command}?${new URLSearchParams(pairs)}`;
}
