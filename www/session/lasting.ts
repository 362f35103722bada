import { untracked } from "@preact/signals";

/** Gives a view its one session, which is made when it is first asked for. */
export function lasting<S>(make: () => S): () => S {
  let session: S | undefined;
  return () => {
    // The view that asks must not be redrawn for whatever the session reads as it starts.
    session ??= untracked(make);
    return session;
  };
}
