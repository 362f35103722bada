// Files such as users bring.
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Numbers from 0 to 1, the same for the same seed. */
export function randomStream(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Each gets a folder of its own, so that several can have one name. */
export function saved(name, content) {
  const path = join(mkdtempSync(join(tmpdir(), "phiscope")), name);
  writeFileSync(path, content);
  return path;
}

/** A stretch of Moby-Dick. */
export function novel(characters, from = 0) {
  return readFileSync("dist/texts/moby-dick.txt", "utf8").slice(from, from + characters);
}

/** Rows of four variables. The first drives the third, and the second the last. */
export function drivenRows(count, seed = 1) {
  const random = randomStream(seed);
  const noise = () => random() - 0.5;
  let state = [0, 0, 0, 0];
  return Array.from({ length: count }, () => {
    state = [noise(), noise(), state[0] + noise(), state[1] + noise()];
    return state.map((value) => value.toFixed(5));
  });
}

/** A plain table with times and two conditions. Another seed gives another file of the same name. */
export function recording(seed, { name = "eeg.csv", columns = ["Fz", "Cz", "Pz", "Oz"] } = {}) {
  const rows = drivenRows(600, seed).map((row, at) => [
    at / 100,
    at < 300 ? "rest" : "task",
    ...row,
  ]);
  return saved(name, [["time", "condition", ...columns], ...rows].join("\n"));
}
