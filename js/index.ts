// The npm package's library: phiscope's experiments as functions, in Node or a browser.
// Each runs on the calling thread, so a page should call them from a worker.
import type { AgentSettings, PhiSettings, Report, ReservoirSettings } from "../pkg/library.js";
import { bytesOf, type Contents, checked } from "./arguments.js";
import { type Options, runExperiment } from "./run.js";

export type { Figure, Note, Value } from "../pkg/library.js";
export type { AgentSettings, Contents, Options, PhiSettings, Report, ReservoirSettings };

export interface ReservoirOptions extends Options {
  /** In place of the built-in sample. */
  text?: Contents;
}

/** A reservoir's Φ, prediction and memory, as from `phiscope reservoir --json`. */
export async function reservoir(
  settings: Partial<ReservoirSettings> = {},
  options: ReservoirOptions = {},
): Promise<Report> {
  const { text, ...others } = checked("options", options);
  if (text === undefined) return runExperiment("reservoir", settings, undefined, others);
  const named = { corpus: "your text", ...checked("settings", settings) };
  return runExperiment("reservoir", named, await bytesOf("text", text), others);
}

/** The Φ of a CSV, TSV or .npy file's contents, as from `phiscope phi FILE --json`. */
export async function phi(
  table: Contents,
  settings: Partial<PhiSettings> = {},
  options: Options = {},
): Promise<Report> {
  const given = checked("settings", settings);
  // The name "pair" would stand for the simulated nodes, and not for this table.
  const data = given.data === undefined || given.data === "pair" ? "your table" : given.data;
  return runExperiment("phi", { ...given, data }, await bytesOf("table", table), options);
}

/** Agents' learning, damage and repair, as from `phiscope agent --json`. */
export async function agent(
  settings: Partial<AgentSettings> = {},
  options: Options = {},
): Promise<Report> {
  return runExperiment("agent", settings, undefined, options);
}
