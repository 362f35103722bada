export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Whether work ended because it was no longer wanted, which is nothing to report. */
export function isCancellation(error: unknown): boolean {
  return error instanceof Error && error.name === "AbortError";
}
