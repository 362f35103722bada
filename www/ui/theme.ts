import { type ReadonlySignal, signal } from "@preact/signals";

function watch(query: string): ReadonlySignal<boolean> {
  const media = matchMedia(query);
  const matches = signal(media.matches);
  media.addEventListener("change", () => {
    matches.value = media.matches;
  });
  return matches;
}

export const isDark = watch("(prefers-color-scheme: dark)");
export const prefersStillness = watch("(prefers-reduced-motion: reduce)");

/** The colours of `styles/base.css`. The hues are Okabe and Ito's, safe for colour-blind readers. */
export type Colour =
  "ink" | "muted" | "line" | "page" | "card" | "blue" | "orange" | "green" | "purple";

/** For a canvas, which cannot read CSS variables. A component that asks is redrawn with the theme. */
export function colour(name: Colour): string {
  isDark.value;
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
