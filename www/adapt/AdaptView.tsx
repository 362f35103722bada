import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { Acts, useWatching } from "../agent/Acts";
import { lasting } from "../session/lasting";
import { Control, Presets } from "../settings/Controls";
import { InputPicker } from "../settings/InputPicker";
import { Layout } from "../ui/Layout";
import { Notes } from "../ui/Notes";
import { Arena } from "./Arena";
import { PRACTISED } from "./agents";
import { Examination } from "./Examination";
import { Plots } from "./Plots";
import { AdaptSession } from "./session";
import "../styles/agent.css";

const theSession = lasting(() => new AdaptSession());

/** The rivals that come practised. Any other must practise in the page, with the RIIU. */
const READY = ["riiu,mlp", "riiu,gru"];
const RIVALS = {
  "riiu,mlp": "An MLP, which has no memory",
  "riiu,gru": "A GRU",
  "riiu,lstm": "An LSTM",
  "riiu,elman": "An Elman network",
  "riiu,riiu-no-meta": "An RIIU with no meta-state",
};
const ALWAYS = ["watch", "seed"];

const COMMANDS = {
  caveat: "The command line rounds numbers differently, so an agent may take another course there.",
};

const GUIDE = [
  <>
    Watch “right” die. The RIIU tries it, feels nothing move, and from then on goes left, round the
    world's edge. The MLP forgets at once, and keeps trying.
  </>,
  <>
    Press Start afresh, and then swap two actuators. Watch the arrows in each agent's picture of its
    body turn.
  </>,
  <>
    Choose a GRU as the rival. It has memory, and no meta-state or Auto-Φ. Does it heal any worse?
  </>,
  <>Silence a part of the RIIU, and see which it can do without.</>,
];

export function AdaptView(): JSX.Element {
  const session = theSession();
  useWatching(session.isWatched);
  return (
    <Layout
      session={session}
      above={<Acts />}
      title="Can an agent heal without learning?"
      lead={
        <>
          Two agents chase a star in a world that wraps round. They have practised on faults, and
          now their weights are <b>frozen</b>. An actuator makes each move. When one fails, nothing
          tells them: they must notice it. <b>Kill one yourself.</b>
        </>
      }
      guide={GUIDE}
      controls={<AdaptControls session={session} />}
      commands={COMMANDS}
    >
      {!session.work.failure.value && session.missing.length === 0 && (
        <>
          <Arena session={session} />
          <Plots session={session} />
          <Examination session={session} />
          <Notes report={session.shown.value?.report} />
        </>
      )}
    </Layout>
  );
}

function AdaptControls({ session: { settings, input } }: { session: AdaptSession }): JSX.Element {
  const id = useId();
  const { cell, model, events } = settings.values.value;
  const controls = (placement: string): JSX.Element[] =>
    settings.rows
      .filter(
        (row) =>
          row.placement === placement &&
          (placement === "main" || !model || ALWAYS.includes(row.name)),
      )
      .map((row) => <Control key={row.name} settings={settings} row={row} />);
  const mustPractise = (cells: string): boolean => model === PRACTISED && !READY.includes(cells);
  const chooseRival = (cells: string): void =>
    settings.change({ cell: cells, ...(mustPractise(cells) && { model: "", "model-hash": "" }) });
  return (
    <section class="controls" aria-label="Settings">
      <Presets settings={settings} />
      <div class="control" data-setting="cell">
        <label for={id}>The RIIU's rival</label>
        <select id={id} value={cell} onChange={(event) => chooseRival(event.currentTarget.value)}>
          {Object.entries({ [cell]: `Only: ${cell}`, ...RIVALS }).map(([cells, label]) => (
            <option key={cells} value={cells}>
              {label}
              {mustPractise(cells) && cells !== cell && " (must practise)"}
            </option>
          ))}
        </select>
        <p class="help">It has as many weights as the RIIU, and practised in the same way.</p>
      </div>
      {controls("main")}
      <InputPicker input={input} label="Weights" openLabel="Open saved…">
        <button type="button" disabled={!model} onClick={() => input.turnTo("")}>
          Practise from scratch
        </button>
      </InputPicker>
      {events && (
        <p class="help events">
          The link replays <code>{events.replaceAll(",", ", ")}</code>.{" "}
          <button type="button" onClick={() => settings.change({ events: "" })}>
            Forget these
          </button>
        </p>
      )}
      <details>
        <summary>More settings</summary>
        {controls("more")}
      </details>
    </section>
  );
}
