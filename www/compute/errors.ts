export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether work ended because it was no longer wanted, which is nothing to report. */
export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === "AbortError";
}

/** Something of the site's own did not arrive. */
export class DownloadError extends Error {
  constructor(what: string, cause?: unknown) {
    super(`The page could not download ${what}. Check your connection, and try again.`, { cause });
  }
}

/** A name that a user or a link gave, cut to a length that a message can hold. */
export function quoted(name: string): string {
  return `“${name.length > 60 ? `${name.slice(0, 40)}…${name.slice(-19)}` : name}”`;
}
