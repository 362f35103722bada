import { signal } from "@preact/signals";
import { signalWorker } from "../compute/workers";
import type { InputKind } from "../session/input";
import { READING } from "../settings/reading";

const hasher = signalWorker("files");

export const SIGNALS: InputKind = {
  noun: "signal",
  setting: "signal",
  builtIns: [
    {
      name: "lorenz",
      label: "The Lorenz attractor",
      about: "A chaotic model of convection, in three variables.",
    },
    {
      name: "mackey-glass",
      label: "The Mackey-Glass equation",
      about: "One chaotic variable, which depends on its own value 17 steps ago.",
    },
    {
      name: "narma10",
      label: "NARMA-10",
      about: "A test of memory: y must be worked out from the last ten values of a noise, u.",
    },
  ].map((builtIn) => ({ ...builtIn, paths: [] })),
  hashesBuiltIns: false,
  perFile: ["target", "inputs", "horizon", "beyond", ...READING],
  files: signal([]),
  inspect: (_, file) => hasher.callOnce((api) => api.inspect(file)),
  request: (name) =>
    `These settings are for the signal ${name}, which is not here, since a link never carries ` +
    "data. Open that file, or choose another under Signal.",
};
