import type { JSX } from "preact";
import { theGroup } from "../group/session";
import { lasting } from "../session/lasting";
import type { Glanced } from "../ui/Glance";
import { Layout } from "../ui/Layout";
import { Notes } from "../ui/Notes";
import { Atoms } from "./Atoms";
import { Columns } from "./Columns";
import { DataControls } from "./DataControls";
import { Headlines } from "./Headlines";
import { Influence, Traces } from "./Pictures";
import { Conditions, Exact, Lags, Windows } from "./Profiles";
import { Spectrum } from "./Spectrum";
import { DataSession } from "./session";
import { Complex, Verdict } from "./Verdict";
import "../styles/data.css";

const theSession = lasting(() => new DataSession());

const GLANCED: Glanced[] = [
  ["Φ", "phi_corrected_bits", 3],
  ["p", "phi_p_value", 3],
];

const GUIDE = [
  <>
    Try <a href="#phi?coupling=0&shared-noise=0.8">shared noise with no coupling</a>. Neither node
    acts on the other, yet every measure but geometric Φ is above 0.
  </>,
  <>
    Try <a href="#phi?coupling=0&shared-noise=0&mixing=0.5&memory-gap=0.4">sensors that mix</a> two
    unconnected nodes. That fools geometric Φ too. Only{" "}
    <a href="#phi?coupling=0.5&shared-noise=0&one-way=1">an influence that runs one way</a> more
    than the other can be told apart from mixing.
  </>,
  <>
    Try <a href="#phi?data=simulated-eeg">a simulated EEG</a>, and then{" "}
    <a href="#phi?data=simulated-eeg&order=1&clean=off">the same with its mains hum left in</a> and
    a past of one row.
  </>,
  <>
    Try <a href="#phi?coupling=0&shared-noise=0&samples=200">a few samples of pure noise</a>. The
    estimate is still above 0, but that is only its bias, which is what chance adds.
  </>,
  <>
    Drop your own table here, with a column for each variable and a row for each moment. The page
    searches for its weakest cut into two parts.
  </>,
  <>Drop several tables at once to compare two conditions across them.</>,
];

async function openGroup(files: File[]): Promise<void> {
  const group = theGroup();
  const opened = group.open(files, { afresh: true });
  location.hash = group.settings.link.value;
  await opened;
}

export function YourDataView(): JSX.Element {
  const session = theSession();
  const shown = session.shown.value;
  return (
    <Layout
      session={session}
      title="How integrated is your data?"
      lead={
        <>
          Five measures of Φ, on simulated data or a time series of your own. Drag <b>coupling</b>{" "}
          and <b>shared noise</b> and see how they differ, or compare{" "}
          <a href="#group">a group of recordings</a>.
        </>
      }
      guide={GUIDE}
      controls={<DataControls session={session} />}
      glanced={GLANCED}
      openAll={openGroup}
    >
      <Columns session={session} />
      {shown && (
        <>
          <Verdict report={shown.report} />
          <Complex report={shown.report} />
          <Headlines
            report={shown.report}
            caveat={session.caveat.value}
            pinned={session.pinned.value?.report}
          />
          <Notes report={shown.report} />
          <Atoms report={shown.report} />
          <Conditions report={shown.report} />
          <Exact report={shown.report} along="coupling" label="Coupling" />
          <Exact report={shown.report} along="shared-noise" label="Shared noise" />
          <Exact report={shown.report} along="mixing" label="Mixing" />
          <Spectrum report={shown.report} picture={shown.picture} />
          <Influence picture={shown.picture} />
          <Traces picture={shown.picture} />
          <Lags report={shown.report} />
          <Windows report={shown.report} />
        </>
      )}
    </Layout>
  );
}
