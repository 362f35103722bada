// The npm package's library: phiscope's experiments as functions, in Node or a browser.
// Each runs on the calling thread, so a page should call them from a worker.
export type { Figure, Note, Report, Value } from "../pkg/library.js";
export type { Contents } from "./arguments.js";
export type { Several } from "./files.js";
export * from "./functions.js";
export type { Options } from "./run.js";
