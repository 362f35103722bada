// Gives the files that a caller passes the names by which the settings refer to them.
import type { Report } from "../pkg/library.js";
import { bytesOf, type Contents, checked } from "./arguments.js";
import { type Options, runExperiment } from "./run.js";

/** Files by their names, or a list of them. In a list, a `File` keeps its own name. */
export type Several = Record<string, Contents> | Contents[];

/** These names stand for what phiscope has built in, and never for a file. */
const BUILT_IN = ["pair", "simulated-eeg", "lorenz", "mackey-glass", "narma10", "practised"];

/** An experiment as a function takes it. */
export interface Callable {
  command: string;
  /** The setting that names each option's file. */
  inputs: Record<string, string>;
  /** The setting that names the first argument, if that is a file or several. */
  argument?: { setting: string; isSeveral: boolean };
}

export async function call(
  { command, inputs, argument }: Callable,
  settings: object,
  options: Options,
  first?: Contents | Several,
): Promise<Report> {
  const named = new Map(Object.entries(checked("settings", settings)));
  const others = new Map(Object.entries(checked("options", options)));
  const files = new Map<string, Uint8Array>();
  const add = async (setting: string, what: string, contents: Contents): Promise<void> => {
    const own = String(named.get(setting) ?? "");
    const name = own && !BUILT_IN.includes(own) && !files.has(own) ? own : `your ${what}`;
    named.set(setting, name);
    files.set(name, await bytesOf(what, contents));
  };

  if (argument?.isSeveral) {
    for (const [name, contents] of entriesOf(first as Several)) {
      if (!name || name.includes("\n") || BUILT_IN.includes(name) || files.has(name)) {
        throw new TypeError(
          `each table needs a name of its own, and ${JSON.stringify(name)} is none`,
        );
      }
      files.set(name, await bytesOf(`table ${JSON.stringify(name)}`, contents));
    }
    named.set(argument.setting, [...files.keys()].join("\n"));
  } else if (argument) {
    await add(argument.setting, "table", first as Contents);
  }
  for (const [option, setting] of Object.entries(inputs)) {
    if (others.has(option)) await add(setting, option, others.get(option));
    others.delete(option);
  }
  return runExperiment(command, Object.fromEntries(named), files, Object.fromEntries(others));
}

function entriesOf(tables: Several): [string, Contents][] {
  if (!Array.isArray(tables)) return Object.entries(checked("tables", tables));
  return tables.map((own, place) => [own instanceof File ? own.name : `table ${place + 1}`, own]);
}
