import type { JSX } from "preact";
import type { Input } from "../session/input";
import { lasting } from "../session/lasting";
import { Controls } from "../settings/Controls";
import { TextPicker } from "../text/TextPicker";
import type { Glanced } from "../ui/Glance";
import { Layout } from "../ui/Layout";
import { Drive } from "./Drive";
import { Headlines } from "./Headlines";
import { LagAccuracy } from "./LagAccuracy";
import { Raster } from "./Raster";
import { ReservoirSession } from "./session";
import { TypingBox } from "./TypingBox";
import { WiringPicture } from "./WiringPicture";

const theSession = lasting(() => new ReservoirSession());

const AT_PAPERS_BUDGET = {
  flags: "--preset paper",
  about:
    "This one runs it at the papers' budget instead: 1,024 units, on 2 million characters of " +
    "text8 in place of this text.",
};

const GLANCED: Glanced[] = [
  ["Φ", "phi_bits", 1],
  ["bpc", "ridge_valid_bpc", 3],
  ["memory", "decode_depth", 2],
];

const guideFor = (input: Input): JSX.Element[] => [
  <>
    Raise the <a href={input.linkTo({ "quadratic-gain": 1 })}>quadratic gain</a>. It was meant to
    raise Φ, but Φ, prediction and memory all get worse.
  </>,
  <>
    Cut it into <a href={input.linkTo({ blocks: 64 })}>64 blocks</a>. The wiring falls apart and Φ
    hardly moves: this measure cannot see the cut.
  </>,
  <>
    Take the <a href={input.linkTo({ rho: 0.2 })}>recurrence away</a>, and Φ goes up. Then see what{" "}
    <a href={input.linkTo({ rho: 0.2, "phi-measure": "geometric" })}>geometric Φ</a> makes of it.
  </>,
];

export function ReservoirView(): JSX.Element {
  const session = theSession();
  const { settings, input, work } = session;
  const [report, pinned] = [session.shown.value?.report, session.pinned.value?.report];
  return (
    <Layout
      session={session}
      title="What makes a reservoir integrated?"
      lead={
        <>
          A fixed random network reads English one letter at a time. Drag the <b>quadratic gain</b>{" "}
          to mix its units more, or cut it into <b>blocks</b>, and watch Φ, prediction and memory.
        </>
      }
      guide={guideFor(input)}
      controls={
        <Controls settings={settings}>
          <TextPicker input={input} />
        </Controls>
      }
      commands={{ others: [AT_PAPERS_BUDGET] }}
      glanced={GLANCED}
    >
      {!work.failure.value && !input.isMissing.value && (
        <>
          <Headlines session={session} pinned={pinned} />
          <Raster trace={session.pictures.value?.trace ?? null} />
          <TypingBox session={session} />
          <LagAccuracy report={report} pinned={pinned} />
          <WiringPicture wiring={session.pictures.value?.wiring ?? null} />
          <Drive report={report} />
        </>
      )}
    </Layout>
  );
}
