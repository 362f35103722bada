import { signal } from "@preact/signals";
import { laterWorker } from "../compute/workers";
import type { InputKind } from "../session/input";

const reader = laterWorker("network");

function kind(setting: string, other: string, noun: string, about: string): InputKind {
  return {
    noun,
    setting,
    builtIns: [{ name: "", label: "None", about, paths: [] }],
    hashesBuiltIns: false,
    // A file takes the place of any other network.
    perFile: ["gates", "wires", "noise", "state", "units", other, `${other}-hash`],
    files: signal([]),
    inspect: (name, file) =>
      reader
        .callOnce((api) => api.inspect(setting, name, file))
        .catch((error: Error) =>
          Promise.reject(new Error(error.message.replace(/^.*? cannot be used: /, ""))),
        ),
    request: (name) =>
      `These settings are for the ${noun} ${name}, which is not here, since a link never carries a file. Open that file, or choose a preset.`,
  };
}

export const WEIGHTS = kind(
  "weights",
  "tpm",
  "file of weights",
  "A square matrix, whose row i has the weights out of unit i, or a list of edges.",
);
export const TABLES = kind(
  "tpm",
  "weights",
  "transition table",
  "A row for each state, and a column for each unit or each next state, as PyPhi has it.",
);
