import { signal } from "@preact/signals";
import practisedUrl from "../../src/experiment/adapt/practised.safetensors?url&no-inline";
import { download, fetchOk } from "../compute/downloads";
import { shared } from "../compute/shared";
import { laterWorker } from "../compute/workers";
import type { InputKind } from "../session/input";

export const PRACTISED = "practised";

/** The file of the agents that come with phiscope. */
export const practisedFile = shared(() =>
  download("the practised agents", async () => (await fetchOk(practisedUrl)).blob()),
);

const reader = laterWorker("adapt");

export const AGENTS: InputKind = {
  noun: "file of agents",
  setting: "model",
  builtIns: [
    {
      name: PRACTISED,
      label: "Practised already",
      about: "They practised on seed 0. Here they run live, with their weights frozen.",
      paths: [],
    },
    {
      name: "",
      label: "Practised in this page",
      about: "Each takes about half a minute. More settings has its sizes and its recipe.",
      paths: [],
    },
  ],
  hashesBuiltIns: true,
  perFile: [],
  files: signal([]),
  inspect: (_, file) => reader.callOnce((api) => api.inspect(file)),
  request: (name) =>
    `These settings are for the saved agents ${name}, which are not here, since a link never ` +
    "carries a file. Open that file, or choose others under Weights.",
};
