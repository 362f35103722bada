import { signal } from "@preact/signals";
import { laterWorker } from "../compute/workers";
import type { InputKind } from "../session/input";
import { READING } from "../settings/reading";

const hasher = laterWorker("data");

export const TABLES: InputKind = {
  noun: "table",
  setting: "data",
  builtIns: [
    {
      name: "pair",
      label: "Two simulated nodes",
      about: "Or open a CSV, .xlsx, EDF, .npy or .mat file, which never leaves this browser.",
      paths: [],
    },
    {
      name: "simulated-eeg",
      label: "A simulated EEG",
      about:
        "Eight rhythms stand in a ring, whose links are stronger in the task than at rest. The " +
        "recording has mains hum, a drift and a spike.",
      paths: [],
    },
  ],
  hashesBuiltIns: false,
  perFile: [
    ...READING,
    ...["partition", "lag-time", "time-step", "window", "window-step"],
    ...["band", "downsample", "difference", "components"],
  ],
  files: signal([]),
  inspect: (_, file) => hasher.callOnce((api) => api.inspect(file)),
  request: (name) =>
    `${name} cannot be measured: it is not here, since a link never carries data. Open that file.`,
};
