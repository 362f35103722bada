import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Report, ScoreboardSettings } from "../../pkg/phiscope";
import { Controls } from "../settings/Controls";
import { useSettings } from "../settings/state";
import { TextPicker } from "../text/TextPicker";
import { Layout } from "../ui/Layout";
import { Notes, Problems } from "../ui/Notes";
import { Status } from "../ui/Status";
import { Toolbar } from "../ui/Toolbar";
import { Continuations } from "./Continuations";
import { Curves } from "./Curves";
import { Leaders } from "./Leaders";
import { SizeChart } from "./SizeChart";
import { Session } from "./session";
import { anyReport, shareDone } from "./standing";
import { Table } from "./Table";

const NATIVE = {
  flags: "--preset paper",
  about:
    "The same contest at the papers' budget: up to 2,048 units and 30,000 steps, on 2 million " +
    "characters of text8. It takes about half an hour on two cores.",
};

const GUIDE = [
  <>Watch the curves fall. Lower is better, and a model under a grey fence has beaten it.</>,
  <>
    Give the transformers <a href="#scoreboard?steps=6000">four times the steps</a>. They gain from
    time, and a ridge readout cannot.
  </>,
  <>
    Type a prompt. The ridge readout babbles, while retrieval, which looks up the same reservoir's
    stored states, spells words.
  </>,
];

export function ScoreboardView(): JSX.Element {
  const settings = useSettings<ScoreboardSettings>("scoreboard");
  const session = useMemo(() => new Session(settings), [settings]);
  const pinned = useSignal<Report | undefined>(undefined);
  useLayoutEffect(() => session.start(), [session]);

  const [standings, report] = [session.standings.value, session.report.value];
  const failure = session.failure.value;
  return (
    <Layout
      title="What is a reservoir worth?"
      lead={
        <>
          Reservoirs, transformers of the same size and plain letter counts learn one text, here and
          now. See who predicts it best, then <b>type a prompt</b> and let each go on with it.
        </>
      }
      guide={GUIDE}
      controls={
        <Controls settings={settings}>
          <TextPicker settings={settings} />
        </Controls>
      }
      tools={
        <>
          <Toolbar settings={settings} report={report} pinned={pinned} native={NATIVE} />
          <Status
            report={report ?? anyReport(standings)}
            progress={report || failure ? undefined : shareDone(standings, settings.values.value)}
          />
          <Problems messages={settings.problems.value} />
          <Problems messages={failure ? [failure] : []} retry={() => session.restart()} />
        </>
      }
    >
      {standings.length > 0 && (
        <>
          <Leaders standings={standings} pinned={pinned.value} />
          <div class="notes">
            <Notes report={report} topics={["text", "logistic", "transformer"]} />
          </div>
          <SizeChart standings={standings} pinned={pinned.value} />
          <Curves standings={standings} settings={settings.values.value} />
          <Continuations session={session} seed={settings.values.value.seed} />
          <Table standings={standings} />
        </>
      )}
    </Layout>
  );
}
