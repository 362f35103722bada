import type { JSX } from "preact";
import { Cards } from "../lab/Cards";
import { CutPicture } from "../lab/CutPicture";
import { Drive } from "../lab/Drive";
import { CHAOS, INTEGRATION, PROXY } from "../lab/headlines";
import { LabControls } from "../lab/LabControls";
import { MapCard } from "../lab/MapCard";
import { WiringPicture } from "../lab/WiringPicture";
import { lasting } from "../session/lasting";
import { Control } from "../settings/Controls";
import { InputPicker } from "../settings/InputPicker";
import type { Glanced } from "../ui/Glance";
import { Layout } from "../ui/Layout";
import { AllMeasures } from "../ui/measures";
import { Notes } from "../ui/Notes";
import { OF_SIGNAL } from "./headlines";
import { MemoryCurve } from "./MemoryCurve";
import { Orbits } from "./Orbits";
import { SignalSession } from "./session";
import { SIGNALS } from "./signals";
import { Traces } from "./Traces";
import "../styles/signal.css";

const theSession = lasting(() => new SignalSession());

/** The settings of a table that stand beside its menu. The others are folded away. */
const IN_SIGHT = ["target", "inputs"];

const GLANCED: Glanced[] = [
  ["free run", "valid_steps", 0],
  ["integration", "causal_percent", 1],
  ["exponent", "lyapunov_exponent", 2],
];

const guideFor = (session: SignalSession): JSX.Element[] => [
  <>
    Raise <a href={session.linkTo({ rho: 1.5 })}>ρ</a>. As the reservoir itself nears chaos, it
    stops following the signal, and its drawing falls apart.
  </>,
  <>
    Raise the <a href={session.linkTo({ "quadratic-gain": 2 })}>quadratic gain</a>, or cut it into{" "}
    <a href={session.linkTo({ blocks: 16 })}>16 blocks</a>, and see whether a more integrated
    reservoir forecasts better.
  </>,
  <>Drop your own table here, with a column for each variable and a row for each moment.</>,
];

export function SignalView(): JSX.Element {
  const session = theSession();
  const { settings, input } = session;
  const [report, pinned] = [session.shown.value?.report, session.pinned.value?.report];
  const { drawing = null, wiring = null } = session.pictures.value ?? {};
  const controls = (names: string[]): JSX.Element[] =>
    names.map((name) => <Control key={name} settings={settings} row={settings.row(name)} />);
  const ofTable = SIGNALS.perFile.filter((name) => settings.row(name).placement === "custom");
  const folded = ofTable.filter((name) => !IN_SIGHT.includes(name));
  const isTable = !input.builtIn.value;
  return (
    <Layout
      session={session}
      title="Can a random network learn chaos?"
      lead={
        <>
          The same reservoir reads a signal, and a simple readout learns what comes next. Then it is
          fed its own forecasts. Drag <b>ρ</b> or a <b>gain</b>, and watch its drawing hold or fall
          apart.
        </>
      }
      guide={guideFor(session)}
      controls={
        <LabControls
          session={session}
          first={[
            <InputPicker key="signal" input={input} label="Signal" openLabel="Open a table…" />,
            isTable && controls(IN_SIGHT),
          ]}
          last={isTable && controls(folded)}
        />
      }
      glanced={GLANCED}
    >
      {!session.work.failure.value && session.missing.length === 0 && (
        <>
          {drawing?.valid_steps != null && <Orbits drawing={drawing} />}
          {drawing && <Traces session={session} drawing={drawing} />}
          <Cards session={session} headlines={[...OF_SIGNAL, INTEGRATION, PROXY]} />
          <CutPicture wiring={wiring} report={report} />
          {report && "geometric_bits" in report.figures && <AllMeasures report={report} />}
          <Notes report={report} />
          <MapCard session={session} />
          <Cards session={session} headlines={[CHAOS]} />
          <MemoryCurve report={report} pinned={pinned} />
          <WiringPicture wiring={wiring} />
          <Drive report={report} />
        </>
      )}
    </Layout>
  );
}
