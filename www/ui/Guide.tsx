import type { JSX } from "preact";

/** A few things to try, folded away until they are wanted. */
export function Guide({ steps }: { steps: JSX.Element[] }): JSX.Element {
  return (
    <details class="guide">
      <summary>What to try, and what it shows</summary>
      <ol>
        {steps.map((step, place) => (
          <li key={place}>{step}</li>
        ))}
      </ol>
    </details>
  );
}
