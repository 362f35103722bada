import { signal } from "@preact/signals";
import { signalWorker } from "../compute/workers";
import type { InputKind } from "../session/input";

const reader = signalWorker("files");
/** Each file's weights, as the labs take them. */
const matrices = new WeakMap<Blob, Blob>();

/** A text and a signal share the user's wirings. */
export const WIRINGS: InputKind = {
  noun: "wiring",
  setting: "weights",
  builtIns: [
    {
      name: "",
      label: "Drawn from the seed",
      about: "Or open your own: a square matrix as CSV or .npy, or a list of edges.",
      paths: [],
    },
  ],
  hashesBuiltIns: false,
  perFile: ["scale-weights"],
  files: signal([]),
  inspect: (_, file) =>
    reader.callOnce(async (api) => {
      const inspected = await api.inspect(file);
      matrices.set(inspected.copy, await api.matrix(inspected.copy));
      return inspected;
    }),
  request: (name) =>
    `These settings are for the wiring ${name}, which is not here, since a link never carries a ` +
    "file. Open that file, or choose another under Wiring.",
};

export function matrixOf(file: Blob | undefined): Blob | undefined {
  return file && matrices.get(file);
}
