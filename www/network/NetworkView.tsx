import type { JSX } from "preact";
import { lasting } from "../session/lasting";
import { Control, Presets } from "../settings/Controls";
import { InputPicker } from "../settings/InputPicker";
import { Figure, type Headline, numberIn, valueIn } from "../ui/Figure";
import type { Glanced } from "../ui/Glance";
import { Layout } from "../ui/Layout";
import { Notes } from "../ui/Notes";
import { HUES } from "./Drawing";
import { Editor } from "./Editor";
import { Structure } from "./Structure";
import { NetworkSession } from "./session";
import "../styles/network.css";

const theSession = lasting(() => new NetworkSession());

const SYSTEM: Headline = {
  metric: "system_phi",
  title: "System φ, exact",
  unit: "bits",
  digits: 3,
  meaning:
    "How much the system loses of what it says about its past and future, when it is cut at its weakest place. At 0, it is not one whole.",
};
const STRUCTURE: Headline = {
  metric: "structure_phi",
  title: "Structure Φ, exact",
  unit: "bits",
  digits: 2,
  meaning:
    "The sum of φ over all that the Φ-structure holds. The theory gives it a meaning only for a complex.",
};
const GLANCED: Glanced[] = [
  ["φ", "system_phi", 3],
  ["Φ", "structure_phi", 2],
];

interface Props {
  session: NetworkSession;
}

export function NetworkView(): JSX.Element {
  const session = theSession();
  const preset = (name: string, words: string): JSX.Element => (
    <a href={`#iit?${session.settings.presets.find((one) => one.name === name)?.changes}`}>
      {words}
    </a>
  );
  const guide = [
    <>
      {preset("feed-forward", "A feed-forward network")} scores 0, however strong its wires. Nothing
      flows back, so one cut loses nothing. Drag a wire from D to A, and it becomes{" "}
      {preset("loop", "one whole")}.
    </>,
    <>
      {preset("modules", "Weakly joined modules")} split into three complexes. The whole loses
      little when its weak wires are cut, so each pair has a greater φ than the whole, and counts as
      a complex in its place.
    </>,
    <>
      {preset("figure-6c", "A ring of six")} has a high φ and a Φ under 10, with one distinction for
      each unit. In {preset("figure-6d", "the paper's Figure 6D")}, 27 distinctions are about the
      same few units. Every set of them that overlaps is a relation, so there are 1.5 million, and Φ
      is in the thousands.
    </>,
  ];
  const diagram = session.diagram.value;
  return (
    <Layout
      session={session}
      title="What is a network's exact Φ?"
      lead={
        <>
          This is the Φ of integrated information theory 4.0 itself, and not a stand-in.{" "}
          <b>Click</b> a unit to flip it, or <b>drag</b> from one unit to another to wire them.
        </>
      }
      guide={guide}
      controls={<NetworkControls session={session} />}
      glanced={GLANCED}
    >
      {diagram && (
        <>
          {!session.work.failure.value && <Headlines session={session} />}
          <div class="wide pictures">
            <Editor session={session} diagram={diagram} />
            <Structure session={session} />
          </div>
          <Notes report={session.shown.value?.report} />
        </>
      )}
    </Layout>
  );
}

function Headlines({ session }: Props): JSX.Element {
  const [report, analysis] = [session.shown.value?.report, session.analysis.value];
  const names = session.diagram.value?.names ?? [];
  const listed = (units: number[]): string => units.map((unit) => names[unit]).join(", ");
  const count = (metric: string): string | undefined => {
    const number = numberIn(report, metric);
    return number && number > 1e15 ? number.toExponential(2) : number?.toLocaleString("en");
  };
  const figure = (headline: Headline, detail: string | undefined): JSX.Element => (
    <Figure
      headline={headline}
      value={valueIn(report, headline.metric)}
      detail={detail}
      caveat={session.caveat.value}
      pinned={valueIn(session.pinned.value?.report, headline.metric)}
    />
  );
  const parts = analysis?.parts.map(listed).join(" | ");
  return (
    <>
      {figure(
        SYSTEM,
        count("states")
          ? `It is the mean of ${count("states")} states.`
          : parts && `The weakest partition is ${parts}.`,
      )}
      {figure(
        STRUCTURE,
        count("distinctions") &&
          `Distinctions: ${count("distinctions")}. Relations: ${count("relations")}.`,
      )}
      <section class="card complexes">
        <h2>Complexes</h2>
        <ul>
          {analysis?.complexes?.map(([units, phi], place) => (
            <li key={place} style={{ "--hue": `var(--${HUES[place % HUES.length]})` }}>
              <b>{listed(units)}</b>, with φ = {phi.toFixed(3)}
            </li>
          ))}
        </ul>
        {analysis?.complexes?.length === 0 && <p class="detail">There is none.</p>}
        {session.result.value && !analysis?.complexes && (
          <p class="detail">They are not shown for these settings.</p>
        )}
        <p class="help">
          A complex is a set of units whose system φ is greater than that of every rival that
          overlaps it.
        </p>
      </section>
    </>
  );
}

function NetworkControls({ session: { settings, input, table } }: Props): JSX.Element {
  const controls = (...names: string[]): JSX.Element[] =>
    names.map((name) => <Control key={name} settings={settings} row={settings.row(name)} />);
  const { gates, tpm, weights } = settings.values.value;
  return (
    <section class="controls" aria-label="Settings">
      <Presets settings={settings} />
      {!tpm &&
        (gates ? controls("gates", "noise") : controls(...(weights ? [] : ["wires"]), "slope"))}
      {controls("state", "units")}
      <details>
        <summary>More settings</summary>
        {controls("measure")}
        <InputPicker input={input} label="A file of weights" openLabel="Open weights…" />
        <InputPicker input={table} label="A transition table" openLabel="Open a table…" isSecond />
      </details>
    </section>
  );
}
