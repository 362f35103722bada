import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Switch } from "../ui/Switch";

export function Acts(): JSX.Element {
  return <Switch label="Act" views={{ agent: "1. Relearning", adapt: "2. Adapting" }} />;
}

/** Keeps a signal true for as long as the view is open. */
export function useWatching(isWatched: Signal<boolean>): void {
  useLayoutEffect(() => {
    isWatched.value = true;
    return () => {
      isWatched.value = false;
    };
  }, []);
}
