import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Report, ReservoirSettings } from "../../pkg/phiscope";
import { Controls } from "../settings/Controls";
import { useSettings } from "../settings/state";
import { TextPicker } from "../text/TextPicker";
import { Glance, type Glanced } from "../ui/Glance";
import { Layout } from "../ui/Layout";
import { Problems } from "../ui/Notes";
import { Status } from "../ui/Status";
import { Toolbar } from "../ui/Toolbar";
import { Drive } from "./Drive";
import { Headlines } from "./Headlines";
import { LagAccuracy } from "./LagAccuracy";
import { Raster } from "./Raster";
import { Session } from "./session";
import { TypingBox } from "./TypingBox";
import { WiringPicture } from "./WiringPicture";

const NATIVE = {
  flags: "--preset paper",
  about:
    "The same experiment at the papers' budget: 1,024 units, on 2 million characters of text8.",
};

const GLANCED: Glanced[] = [
  ["Φ", "phi_bits", 1],
  ["bpc", "ridge_valid_bpc", 3],
  ["memory", "decode_depth", 2],
];

const GUIDE = [
  <>
    Raise the <a href="#reservoir?quadratic-gain=1">quadratic gain</a>. It was meant to raise Φ, but
    Φ, prediction and memory all get worse.
  </>,
  <>
    Cut it into <a href="#reservoir?blocks=64">64 blocks</a>. The wiring falls apart and Φ hardly
    moves: this measure cannot see the cut.
  </>,
  <>
    Take the <a href="#reservoir?rho=0.2">recurrence away</a>, and Φ goes up. Then see what{" "}
    <a href="#reservoir?rho=0.2&phi-measure=geometric">geometric Φ</a> makes of it.
  </>,
];

export function ReservoirView(): JSX.Element {
  const settings = useSettings<ReservoirSettings>("reservoir");
  const session = useMemo(() => new Session(settings), [settings]);
  const pinned = useSignal<Report | undefined>(undefined);
  useLayoutEffect(() => session.start(), [session]);

  const [report, failure] = [session.shown.value?.report, session.failure.value];
  const settled = session.settled.value;
  return (
    <Layout
      title="What makes a reservoir integrated?"
      lead={
        <>
          A fixed random network reads English one letter at a time. Drag the <b>quadratic gain</b>{" "}
          to mix its units more, or cut it into <b>blocks</b>, and watch Φ, prediction and memory.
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
          <Toolbar settings={settings} report={settled} pinned={pinned} native={NATIVE} />
          <Progress session={session} />
          <Glance report={report} figures={GLANCED} />
          <Problems messages={settings.problems.value} />
          <Problems messages={failure ? [failure] : []} retry={() => session.restart()} />
        </>
      }
    >
      {!failure && (
        <>
          <Headlines session={session} pinned={pinned.value} />
          <Raster trace={session.pictures.value?.trace ?? null} />
          <TypingBox session={session} />
          <LagAccuracy report={report} pinned={pinned.value} />
          <WiringPicture wiring={session.pictures.value?.wiring ?? null} />
          <Drive report={report} />
        </>
      )}
    </Layout>
  );
}

/** A component of its own, so that progress redraws nothing else. */
function Progress({ session }: { session: Session }): JSX.Element {
  const running = !session.settled.value && !session.failure.value;
  return (
    <Status
      report={session.shown.value?.report}
      progress={running ? session.progress.value : undefined}
    />
  );
}
