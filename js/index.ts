// The npm package's library: phiscope's experiments as functions, in Node or a browser.
// Each runs on the calling thread, so a page should call them from a worker.
import type {
  AdaptSettings,
  AgentSettings,
  ForecastSettings,
  IitSettings,
  PhiSettings,
  Report,
  ReservoirSettings,
} from "../pkg/library.js";
import { bytesOf, type Contents, checked } from "./arguments.js";
import { type Options, runExperiment } from "./run.js";

export type { Figure, Note, Value } from "../pkg/library.js";
export type {
  AdaptSettings,
  AgentSettings,
  Contents,
  ForecastSettings,
  IitSettings,
  Options,
  PhiSettings,
  Report,
  ReservoirSettings,
};

export interface WiredOptions extends Options {
  /** Your own recurrent weights: a square matrix or a list of edges. */
  weights?: Contents;
}

export interface ReservoirOptions extends WiredOptions {
  /** In place of the built-in sample. */
  text?: Contents;
}

export interface ForecastOptions extends WiredOptions {
  /** In place of a built-in signal. */
  table?: Contents;
  /** A model that `phiscope forecast --save` wrote. */
  model?: Contents;
}

/** These names stand for simulated data, and never for a file. */
const SIMULATED = ["pair", "lorenz", "mackey-glass", "narma10"];

/** Runs with files. Each is listed under the setting that names it, with a word for what it is. */
async function runWith(
  command: string,
  settings: object,
  given: Record<string, [what: string, contents: Contents | undefined]>,
  options: Options,
): Promise<Report> {
  const [named, files] = [new Map(Object.entries(checked("settings", settings))), new Map()];
  for (const [setting, [what, contents]] of Object.entries(given)) {
    if (contents === undefined) continue;
    const own = String(named.get(setting) ?? "");
    const name = own && !SIMULATED.includes(own) && !files.has(own) ? own : `your ${what}`;
    named.set(setting, name);
    files.set(name, await bytesOf(what, contents));
  }
  return runExperiment(command, Object.fromEntries(named), files, options);
}

/** A reservoir's integration, prediction and memory, as from `phiscope reservoir --json`. */
export async function reservoir(
  settings: Partial<ReservoirSettings> = {},
  options: ReservoirOptions = {},
): Promise<Report> {
  const { text, weights, ...others } = checked("options", options);
  return runWith(
    "reservoir",
    settings,
    { corpus: ["text", text], weights: ["weights", weights] },
    others,
  );
}

/** A reservoir's forecast of a signal, as from `phiscope forecast --json`. */
export async function forecast(
  settings: Partial<ForecastSettings> = {},
  options: ForecastOptions = {},
): Promise<Report> {
  const { table, weights, model, ...others } = checked("options", options);
  return runWith(
    "forecast",
    settings,
    { signal: ["table", table], weights: ["weights", weights], model: ["model", model] },
    others,
  );
}

/** The Φ of a CSV, TSV or .npy file's contents, as from `phiscope phi FILE --json`. */
export async function phi(
  table: Contents,
  settings: Partial<PhiSettings> = {},
  options: Options = {},
): Promise<Report> {
  return runWith("phi", settings, { data: ["table", await bytesOf("table", table)] }, options);
}

/** Agents' learning, damage and repair, as from `phiscope agent --json`. */
export async function agent(
  settings: Partial<AgentSettings> = {},
  options: Options = {},
): Promise<Report> {
  return runExperiment("agent", settings, new Map(), options);
}

/** Frozen agents' healing, as from `phiscope adapt --json`. `model` is a file that `--save` wrote. */
export async function adapt(
  settings: Partial<AdaptSettings> = {},
  options: Options & { model?: Contents } = {},
): Promise<Report> {
  const { model, ...others } = checked("options", options);
  return runWith("adapt", settings, { model: ["model", model] }, others);
}

/** A small network's exact Φ, as from `phiscope iit --json`. `tpm` is a transition table. */
export async function iit(
  settings: Partial<IitSettings> = {},
  options: Options & { weights?: Contents; tpm?: Contents } = {},
): Promise<Report> {
  const { weights, tpm, ...others } = checked("options", options);
  return runWith("iit", settings, { weights: ["weights", weights], tpm: ["table", tpm] }, others);
}
