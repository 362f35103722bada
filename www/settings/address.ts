import { batch, computed, signal } from "@preact/signals";

/** Changes of one kind that come closer together than this are one gesture. */
const REST_MS = 300;
/** The view of an address that names none. */
const HOME = "reservoir";

function commandOf(link: string): string {
  return link.slice(1).split("?")[0] || HOME;
}

/** The link that the user last went to, by a click, by Back or Forward, or by typing it. */
const visit = signal({ link: location.hash });
/** The experiment that the address names. */
export const command = computed(() => commandOf(visit.value.link));

const lastLinks = signal<Record<string, string>>({ [command.peek()]: location.hash });

/** A gesture makes one entry in the history, since browsers refuse many in a short time. */
let gesture: { kind: string; link: string; hasEntry: boolean } | undefined;
let rest: ReturnType<typeof setTimeout> | undefined;

// This comes with the new address, and "hashchange" only later. A gesture that ended between the two
// would write its link over the entry that the user has gone back to.
addEventListener("popstate", () => {
  gesture = undefined;
});
addEventListener("hashchange", () => {
  batch(() => {
    remember(location.hash);
    visit.value = { link: location.hash };
  });
});
// A link or button that is pressed just after a drag must find the drag's end in the history.
addEventListener("click", endGesture, { capture: true });

/** Calls `open` with each link to a view that the user goes to, beginning with the present one. */
export function followVisits(view: string, open: (link: string) => void): void {
  visit.subscribe(({ link }) => commandOf(link) === view && open(link));
}

/** Where a view's tab leads: back to how it was left. */
export function lastLinkTo(command: string): string {
  return lastLinks.value[command] || `#${command}`;
}

/**
 * Puts a link in the address bar, as a new entry in the history. With `atRest` that waits for the
 * gesture's end, since making an entry takes the processor from a figure that is due at once.
 */
export function record(link: string, kind: string, { atRest = false } = {}): void {
  if (gesture?.kind !== kind) endGesture();
  const hasEntry = gesture?.hasEntry || (!atRest && write(link, "pushState"));
  gesture = { kind, link, hasEntry };
  remember(link);
  clearTimeout(rest);
  rest = setTimeout(endGesture, REST_MS);
}

/** Puts a link in the address bar, in place of the present entry of the history. */
export function amend(link: string): void {
  endGesture();
  remember(link);
  write(link, "replaceState");
}

export function absolute(link: string): string {
  return new URL(link, location.href).href;
}

function endGesture(): void {
  if (gesture) write(gesture.link, gesture.hasEntry ? "replaceState" : "pushState");
  gesture = undefined;
}

/** Tells whether it did. A file may finish opening when the user has gone to another view. */
function write(link: string, how: "pushState" | "replaceState"): boolean {
  const isDue = link !== location.hash && commandOf(link) === commandOf(location.hash);
  if (isDue) history[how](null, "", link);
  return isDue;
}

function remember(link: string): void {
  lastLinks.value = { ...lastLinks.peek(), [commandOf(link)]: link };
}
