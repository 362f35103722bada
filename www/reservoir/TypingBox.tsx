import type { JSX } from "preact";
import type { ReservoirSession } from "./session";

const SYMBOLS = [..."␣abcdefghijklmnopqrstuvwxyz"];

/** The user's own words, as the reservoir remembers them and expects them to go on. */
export function TypingBox({ session }: { session: ReservoirSession }): JSX.Element {
  const { recent = "", decoded, next } = session.reading.value ?? {};
  const likeliest = Math.max(...(next ?? []));
  const letters = (text: string): JSX.Element[] =>
    [...text].map((letter, at) => (
      <span key={at} class={letter === recent[at] ? undefined : "wrong"}>
        {letter === " " ? "␣" : letter}
      </span>
    ));
  return (
    <section class="card wide typing">
      <div>
        <h2>
          <label for="typed">Type to it</label>
        </h2>
        <input
          id="typed"
          value={session.typed.value}
          onInput={(event) => session.type(event.currentTarget.value)}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
        />
        {decoded && (
          <dl class="recall">
            <dt>It read</dt>
            <dd>{letters(recent)}</dd>
            <dt>It recalls</dt>
            <dd data-testid="recalled">{letters(decoded)}</dd>
          </dl>
        )}
        <p class="help">
          The last 20 letters, decoded from the final state alone. Mistakes are struck out.
        </p>
      </div>
      <div>
        <h2>What it expects next</h2>
        <ol class="odds">
          {next?.map((chance, symbol) => (
            <li
              key={SYMBOLS[symbol]}
              class={chance === likeliest ? "likeliest" : undefined}
              aria-label={`${SYMBOLS[symbol]}: ${(100 * chance).toFixed(1)} %`}
            >
              <i
                style={{ height: `${(100 * chance) / likeliest}%` }}
                data-chance={`${Math.round(100 * chance)}%`}
              />
              <span>{SYMBOLS[symbol]}</span>
            </li>
          ))}
        </ol>
        {session.reading.value && !next && <p class="help">There is no readout to predict with.</p>}
      </div>
    </section>
  );
}
