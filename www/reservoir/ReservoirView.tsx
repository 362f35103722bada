import type { JSX } from "preact";
import { Cards } from "../lab/Cards";
import { CutPicture } from "../lab/CutPicture";
import { Drive } from "../lab/Drive";
import { INTEGRATION, PROXY } from "../lab/headlines";
import { LabControls } from "../lab/LabControls";
import { MapCard } from "../lab/MapCard";
import { SpeedCard } from "../lab/SpeedCard";
import { WiringPicture } from "../lab/WiringPicture";
import { lasting } from "../session/lasting";
import { TextPicker } from "../text/TextPicker";
import type { Glanced } from "../ui/Glance";
import { Layout } from "../ui/Layout";
import { AllMeasures } from "../ui/measures";
import { Notes } from "../ui/Notes";
import { OF_TEXT } from "./headlines";
import { LagAccuracy } from "./LagAccuracy";
import { Raster } from "./Raster";
import { ReservoirSession } from "./session";
import { TypingBox } from "./TypingBox";

const theSession = lasting(() => new ReservoirSession());

const AT_PAPERS_BUDGET = {
  flags: "--preset paper",
  about:
    "This one runs it at the papers' full size instead: 1,024 units, on 2 million characters of " +
    "text8 in place of this text.",
};

const GLANCED: Glanced[] = [
  ["integration", "causal_percent", 1],
  ["Φ", "phi_bits", 1],
  ["bpc", "ridge_valid_bpc", 3],
];

const guideFor = (session: ReservoirSession): JSX.Element[] => [
  <>
    Raise the <a href={session.linkTo({ "quadratic-gain": 1.5 })}>quadratic gain</a>, which is how
    strongly products of pairs of units act. The halves bind more tightly, while the paper's Φ
    falls.
  </>,
  <>
    Cut it into <a href={session.linkTo({ blocks: 2 })}>two blocks</a>. Integration drops to exactly
    0, and the paper's Φ hardly moves. Then{" "}
    <a href={session.linkTo({ blocks: 2, "quadratic-gain": 1 })}>
      join them by the quadratic channel
    </a>
    .
  </>,
  <>
    Raise <a href={session.linkTo({ rho: 2.5 })}>ρ</a>, the strength of the wires, until the
    Lyapunov exponent passes 0 and the network turns chaotic. Or take the{" "}
    <a href={session.linkTo({ rho: 0.2 })}>recurrence away</a>: integration vanishes, and the
    paper's Φ goes up.
  </>,
];

export function ReservoirView(): JSX.Element {
  const session = theSession();
  const [report, pinned] = [session.shown.value?.report, session.pinned.value?.report];
  const { trace = null, wiring = null } = session.pictures.value ?? {};
  return (
    <Layout
      session={session}
      title="What makes a reservoir integrated?"
      lead={
        <>
          A reservoir is a fixed random network, here reading English one letter at a time. It is
          integrated if each part acts on the other. Drag the <b>quadratic gain</b> or cut it into{" "}
          <b>blocks</b>, and see how a paper's measure, Φ, tells the opposite story.
        </>
      }
      guide={guideFor(session)}
      controls={
        <LabControls session={session}>
          <TextPicker input={session.input} />
        </LabControls>
      }
      commands={{ others: [AT_PAPERS_BUDGET] }}
      glanced={GLANCED}
    >
      {!session.work.failure.value && session.missing.length === 0 && (
        <>
          <Cards session={session} headlines={[INTEGRATION, PROXY]} />
          <CutPicture wiring={wiring} report={report} />
          <Cards session={session} headlines={OF_TEXT} />
          {report && "geometric_bits" in report.figures && <AllMeasures report={report} />}
          <Notes report={report} />
          <MapCard session={session} />
          <WiringPicture wiring={wiring} />
          <Raster trace={trace} />
          <TypingBox session={session} />
          <LagAccuracy report={report} pinned={pinned} />
          <Drive report={report} />
          <SpeedCard others={session.work} />
        </>
      )}
    </Layout>
  );
}
