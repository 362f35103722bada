import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Writing } from "../../pkg/phiscope";
import type { ScoreboardSession } from "./session";
import { bySize, type Standing, statusOf } from "./standing";

/** The darkest shade is for a chance of 1 in 256 or less. */
const DARKEST_BITS = 8;
const FEATURED_FENCES = ["add_alpha_3", "kneser_ney_7", "retrieval"];

type Request = [prompt: string, temperature: number, seed: number];

/** The user's prompt as each model reads it, and how each goes on. */
export function Continuations({
  session,
  seed,
}: {
  session: ScoreboardSession;
  seed: number;
}): JSX.Element {
  const { prompt, temperature, draws, showsAll } = session;
  const hovered = useSignal("");
  const standings = session.standings.value;
  const featured = [
    ...standings.filter(({ entry }) => FEATURED_FENCES.includes(entry.id)),
    ...(bySize(standings).at(-1) ?? []),
  ];
  const request: Request = [prompt.value, temperature.value, (seed + draws.value) % 2 ** 32];
  return (
    <section class="card wide continuations">
      <h2>
        <label for="prompt">Give them a prompt</label>
      </h2>
      <input
        id="prompt"
        value={prompt.value}
        maxLength={200}
        onInput={({ currentTarget }) => {
          prompt.value = currentTarget.value;
        }}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
      />
      <div class="knobs">
        <label>
          Temperature
          <input
            type="range"
            max={2}
            step={0.05}
            value={temperature.value}
            onInput={({ currentTarget }) => {
              temperature.value = currentTarget.valueAsNumber;
            }}
          />
          <b aria-hidden="true">{temperature.value.toFixed(2)}</b>
        </label>
        <button type="button" onClick={() => draws.value++}>
          Write again
        </button>
        <label>
          <input
            type="checkbox"
            checked={showsAll.value}
            onChange={({ currentTarget }) => {
              showsAll.value = currentTarget.checked;
            }}
          />
          All {standings.length} models
        </label>
      </div>
      <p class="help">
        At 0 a model always takes its likeliest letter, and at 1 it draws with its own odds. The
        models know only a to z and the space.
      </p>
      <dl
        onPointerOver={({ target }) => {
          hovered.value = (target as HTMLElement).dataset.surprise ?? "";
        }}
      >
        {(showsAll.value ? standings : featured).map((standing) => (
          <Row key={standing.entry.id} session={session} standing={standing} request={request} />
        ))}
      </dl>
      <p class="scale">
        Surprise at each letter of the prompt: 0 <i /> {DARKEST_BITS} bits or more
        <output>{hovered}</output>
      </p>
    </section>
  );
}

function Row(props: {
  session: ScoreboardSession;
  standing: Standing;
  request: Request;
}): JSX.Element {
  const { session, standing, request } = props;
  const written = useSignal<{ by: Standing; writing: Writing | undefined } | undefined>(undefined);
  // One question at a time, and only the newest waits, so that typing builds up no queue.
  const asked = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    asked.current = asked.current.then(async () => {
      if (!isWanted) return;
      written.value = { by: standing, writing: await session.write(standing, ...request) };
    });
    return () => {
      isWanted = false;
    };
  }, [standing.trained, ...request]);

  // What an earlier model of this name wrote is not this one's.
  const shown = written.value?.by.trained === standing.trained && written.value?.writing;
  const waiting = session.work.state.value === "stopped" ? "stopped" : "still learning…";
  return (
    <div data-model={standing.entry.id}>
      <dt>
        {standing.entry.label}
        <small>
          {shown && shown.prompt_bpc !== null && `${shown.prompt_bpc.toFixed(2)} bits a letter`}
        </small>
      </dt>
      {shown ? (
        <dd>
          <b>
            {shown.surprise_bits.map((bits, at) => (
              <span
                key={at}
                style={{ "--surprise": Math.min(bits / DARKEST_BITS, 1) }}
                data-surprise={`“${shown.prompt[at]}”: ${bits.toFixed(2)} bits`}
              >
                {shown.prompt[at]}
              </span>
            ))}
          </b>
          <samp>{shown.continuation}</samp>
        </dd>
      ) : (
        <dd class="help">{statusOf(standing) ?? waiting}</dd>
      )}
    </div>
  );
}
