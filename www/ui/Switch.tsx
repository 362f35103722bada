import type { JSX } from "preact";
import { command, lastLinkTo } from "../settings/address";

/** Leads to each of the views that share a tab. `views` has their words, by their commands. */
export function Switch({
  label,
  views,
}: {
  label: string;
  views: Record<string, string>;
}): JSX.Element {
  return (
    <nav class="switch" aria-label={label}>
      {Object.entries(views).map(([view, words]) => (
        <a
          key={view}
          href={lastLinkTo(view)}
          aria-current={view === command.value ? "page" : undefined}
        >
          {words}
        </a>
      ))}
    </nav>
  );
}
