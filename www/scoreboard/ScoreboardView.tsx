import type { JSX } from "preact";
import { lasting } from "../session/lasting";
import { Controls } from "../settings/Controls";
import { TextPicker } from "../text/TextPicker";
import { Layout } from "../ui/Layout";
import { Notes } from "../ui/Notes";
import { Continuations } from "./Continuations";
import { Curves } from "./Curves";
import { Leaders } from "./Leaders";
import { SizeChart } from "./SizeChart";
import { ScoreboardSession } from "./session";
import { Table } from "./Table";
import "../styles/scoreboard.css";

const theSession = lasting(() => new ScoreboardSession());

const AT_PAPERS_BUDGET = {
  flags: "--preset paper",
  about:
    "This one runs it at the papers' full size instead: up to 2,048 units and 30,000 steps, on 2 " +
    "million characters of text8 in place of this text. It takes about half an hour on two cores.",
};

const guideFor = (session: ScoreboardSession): JSX.Element[] => [
  <>Watch the curves fall. Lower is better, and each grey line is a simpler model to beat.</>,
  <>
    Give the transformers <a href={session.linkTo({ steps: 6000 })}>four times the steps</a>. They
    improve with more training. A ridge readout cannot, since it is fitted in one go.
  </>,
  <>
    Type a prompt. The ridge readout babbles, while retrieval, which looks up the same reservoir's
    stored states, spells words.
  </>,
];

export function ScoreboardView(): JSX.Element {
  const session = theSession();
  const { settings, input } = session;
  const [standings, pinned] = [session.standings.value, session.pinnedStandings.value];
  const report = session.shown.value?.report;
  const unfinished = session.work.state.value === "stopped" ? "stopped" : "learning";
  return (
    <Layout
      session={session}
      title="What is a reservoir worth?"
      lead={
        <>
          Reservoirs, transformers of the same size and plain letter counts learn one text, here and
          now. See who predicts it best, then <b>type a prompt</b> and let each go on with it.
        </>
      }
      guide={guideFor(session)}
      controls={
        <Controls settings={settings}>
          <TextPicker input={input} />
        </Controls>
      }
      commands={{ others: [AT_PAPERS_BUDGET] }}
    >
      {standings.length > 0 && (
        <>
          <Leaders standings={standings} unfinished={unfinished} pinned={pinned} />
          <Notes report={report} />
          <SizeChart standings={standings} pinned={pinned} />
          <Curves
            standings={standings}
            settings={settings.values.value}
            characters={report?.corpus?.train_chars}
          />
          <Continuations session={session} seed={settings.values.value.seed} />
          <Table standings={standings} />
        </>
      )}
    </Layout>
  );
}
