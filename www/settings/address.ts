import { signal } from "@preact/signals";

/** A drag makes one entry in the history, and browsers refuse many in a short time. */
const REST_MS = 300;

function commandInAddress(): string {
  return location.hash.slice(1).split("?")[0] ?? "";
}

/** The experiment that the address names. */
export const command = signal(commandInAddress());

const lastLinks = signal<Record<string, string>>({});
let pending: ReturnType<typeof setTimeout> | undefined;

addEventListener("hashchange", () => {
  clearTimeout(pending);
  command.value = commandInAddress();
});

/** Where a view's tab leads: back to the settings that it was left with. */
export function lastLinkTo(command: string): string {
  return lastLinks.value[command] ?? `#${command}`;
}

export function rememberLink(command: string, link: string): void {
  lastLinks.value = { ...lastLinks.peek(), [command]: link };
}

/** Puts a link in the address bar once the settings have come to rest. */
export function recordInHistory(link: string): void {
  clearTimeout(pending);
  const left = location.hash;
  pending = setTimeout(() => {
    // The user may have gone elsewhere, with the event that says so still on its way.
    if (location.hash === left && left !== link) history.pushState(null, "", link);
  }, REST_MS);
}

export function absolute(link: string): string {
  return new URL(link, location.href).href;
}
