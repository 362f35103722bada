/** Work of which only the newest is wanted. */
export class Newest {
  private controller = new AbortController();

  /** Cancels what went before. */
  begin(): AbortSignal {
    this.cancel();
    this.controller = new AbortController();
    return this.controller.signal;
  }

  cancel(): void {
    this.controller.abort();
  }
}
