import { batch, computed, signal } from "@preact/signals";

/** Changes of one kind that come closer together than this are one drag. */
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
let drag: { kind: string; link: string; rest: ReturnType<typeof setTimeout> } | undefined;

addEventListener("hashchange", () => {
  clearTimeout(drag?.rest);
  drag = undefined;
  batch(() => {
    remember(location.hash);
    visit.value = { link: location.hash };
  });
});
// A link or button that is pressed just after a drag must find the drag's end in the history.
addEventListener("click", endDrag, { capture: true });

/** Where a view's tab leads: back to how it was left. */
export function lastLinkTo(command: string): string {
  return lastLinks.value[command] || `#${command}`;
}

/**
 * Puts a link in the address bar, as a new entry in the history. A drag makes one entry, since
 * browsers refuse many in a short time: it is a quick run of changes of the same `kind`.
 */
export function record(link: string, kind: string): void {
  remember(link);
  if (!isOfThisView(link)) return;
  if (drag?.kind !== kind) {
    endDrag();
    if (link === location.hash) return;
    history.pushState(null, "", link);
  }
  clearTimeout(drag?.rest);
  drag = { kind, link, rest: setTimeout(endDrag, REST_MS) };
}

/** Puts a link in the address bar, in place of the present entry of the history. */
export function amend(link: string): void {
  remember(link);
  if (drag?.link === link) endDrag();
  else if (isOfThisView(link) && link !== location.hash) history.replaceState(null, "", link);
}

function endDrag(): void {
  if (!drag) return;
  const { link, rest } = drag;
  clearTimeout(rest);
  drag = undefined;
  amend(link);
}

/** A file may finish opening when the user has gone to another view. */
function isOfThisView(link: string): boolean {
  return commandOf(link) === commandOf(location.hash);
}

function remember(link: string): void {
  lastLinks.value = { ...lastLinks.peek(), [commandOf(link)]: link };
}

export function absolute(link: string): string {
  return new URL(link, location.href).href;
}

/** Calls `open` with each link to a view that the user goes to, beginning with the present one. */
export function followVisits(view: string, open: (link: string) => void): void {
  visit.subscribe(({ link }) => commandOf(link) === view && open(link));
}
