// Writes js/functions.ts: a typed function for each experiment of the wasm's registry.
// `cargo xtask build` runs it.
import { readFileSync, writeFileSync } from "node:fs";
import { type Description, describe, initSync } from "../pkg/library.js";
import type { Callable } from "./files.js";

/** What `describe` says of an experiment. */
interface Entry {
  description: Description;
  /** The name of its settings' type. */
  settings: string;
  /** The input that it cannot run without. */
  needs: string | null;
  takesSeveral: boolean;
}

/** An option is called as its setting is, but for these. The option `signal` stops a run. */
const OPTIONS: Record<string, string> = { corpus: "text", signal: "table" };

function comment(text: string): string {
  return `/** ${text.replaceAll("*/", "* /")} */`;
}

function source({ description, settings, needs, takesSeveral }: Entry): string {
  const { name: command, about, rows } = description;
  const name = command.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  const options = `${name.replace(/^./, (letter) => letter.toUpperCase())}Options`;
  const inputs = rows
    .filter((row) => row.pinned_by !== null && row.name !== needs)
    .map((row) => ({ option: OPTIONS[row.name] ?? row.name, row }));
  const fields = inputs.map(({ option, row }) => {
    const help = `A file's contents, for the setting \`${row.name}\`. ${row.help}`;
    return `  ${comment(help)}\n  ${JSON.stringify(option)}?: Contents;\n`;
  });
  const callable: Callable = {
    command,
    inputs: Object.fromEntries(inputs.map(({ option, row }) => [option, row.name])),
    argument: needs === null ? undefined : { setting: needs, isSeveral: takesSeveral },
  };
  const [first, type] = takesSeveral ? ["tables", "Several"] : ["table", "Contents"];
  return `
export type { ${settings} };

export interface ${options} extends Options {
${fields.join("")}}

${comment(`${about}, as \`phiscope ${command} --json\` does.`)}
export function ${name}(${needs === null ? "" : `\n  ${first}: ${type},`}
  settings: Partial<${settings}> = {},
  options: ${options} = {},
): Promise<Report> {
  return call(${JSON.stringify(callable)}, settings, options${needs === null ? "" : `, ${first}`});
}
`;
}

initSync({ module: readFileSync(new URL("../pkg/library_bg.wasm", import.meta.url)) });
const entries: Entry[] = JSON.parse(describe());
const types = entries.map((entry) => entry.settings).join(", ");
const head = `// Written by js/generate.ts.
import type { Report, ${types} } from "../pkg/library.js";
import type { Contents } from "./arguments.js";
import { call, type Several } from "./files.js";
import type { Options } from "./run.js";
`;
writeFileSync(new URL("functions.ts", import.meta.url), head + entries.map(source).join(""));
