// The seconds that two calls of one of the npm library's functions take, with no browser.
import { readFileSync } from "node:fs";
import { basename } from "node:path";

const [name, settings, ...paths] = process.argv.slice(2);
const { [name]: run } = await import("../../pkg/index.js");
const files = paths.map((path) => new File([readFileSync(path)], basename(path)));
const tables = name === "group" ? [files] : files;

async function seconds() {
  const start = performance.now();
  await run(...tables, JSON.parse(settings));
  return (performance.now() - start) / 1000;
}

console.log(JSON.stringify([await seconds(), await seconds()]));
