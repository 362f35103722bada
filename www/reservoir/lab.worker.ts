import type { Host, ReservoirLab } from "../../pkg/phiscope";
import { Corpus, reservoirLab } from "../../pkg/phiscope";
import signalUrl from "../../pkg/signal_bg.wasm?url";
import { DownloadError } from "../compute/errors";
import { shared } from "../compute/shared";
import { labRole, type Run } from "../lab/role";
import { corpusReader, type TextSource } from "../text/source";

/** A lab in one wasm, and the texts in that wasm's memory. */
interface Loaded {
  lab: ReservoirLab;
  corpusOf: (text: TextSource) => Promise<Corpus>;
}

/** It is the first wasm's, until a run wants the GPU or a slow readout, which are in a later one. */
let loaded: Loaded | undefined;
let shown: ReservoirLab | undefined;

const loadWhole = shared(async (): Promise<void> => {
  try {
    const later = await import("../../pkg/signal");
    await later.default({ module_or_path: signalUrl });
    loaded = { lab: later.reservoirLab(), corpusOf: corpusReader(later.Corpus) };
  } catch (error) {
    throw new DownloadError("the rest of its program", error);
  }
});

async function wantsGpu(): Promise<string> {
  if (!(await navigator.gpu?.requestAdapter())) return "no GPU adapter is available";
  try {
    await loadWhole();
  } catch {
    return "the program for the GPU could not be downloaded";
  }
  throw new DOMException("The other wasm takes this run.", "AbortError");
}

function runOn(text: TextSource, matrix: Uint8Array | undefined, host: Host): Run {
  return async function run(link, purpose) {
    loaded ??= { lab: reservoirLab(), corpusOf: corpusReader(Corpus) };
    if (!loaded.lab.hasReadouts(link)) await loadWhole();
    const { lab, corpusOf } = loaded;
    try {
      const corpus = await corpusOf(text);
      const report = await lab.run(link, corpus, matrix, purpose, { ...host, wantsGpu });
      if (purpose === "estimate" || purpose === "settled") shown = lab;
      return report;
    } catch (error) {
      if (loaded.lab === lab) throw error;
      return run(link, purpose);
    }
  };
}

export const lab = {
  ...labRole<TextSource>(async (_, text, matrix, host) => runOn(text, matrix, host)),
  pictures: () => ({ trace: shown?.trace() ?? null, wiring: shown?.wiring() ?? null }),
  read: (typed: string) => shown?.read(typed) ?? null,
};
