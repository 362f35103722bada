import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { PhiSettings, Report } from "../../pkg/phiscope";
import { useSettings } from "../settings/state";
import { useDroppedFile } from "../ui/files";
import { Glance, type Glanced } from "../ui/Glance";
import { Layout } from "../ui/Layout";
import { Notes, Problems } from "../ui/Notes";
import { Status } from "../ui/Status";
import { Toolbar } from "../ui/Toolbar";
import { DataControls } from "./DataControls";
import { Headlines } from "./Headlines";
import { Correlations, Traces } from "./Pictures";
import { Conditions, Exact, Lags, Windows } from "./Profiles";
import { Session } from "./session";
import "../styles/data.css";

const NATIVE = {
  flags: "",
  about: "The same measurement. Run it in the folder that has your file.",
};

const GLANCED: Glanced[] = [
  ["geometric", "geometric_bits", 3],
  ["interaction", "stochastic_interaction_bits", 3],
];

const GUIDE = [
  <>
    Try <a href="#phi?coupling=0&shared-noise=0.8">shared noise with no coupling</a>. Neither node
    acts on the other, yet three of the five measures score it.
  </>,
  <>
    Try <a href="#phi?coupling=0&shared-noise=0&samples=200">few samples of nothing at all</a>. Φ is
    still above 0, and the surrogates show that noise does as well.
  </>,
  <>
    Drop your own table here, with a column for each variable and a row for each moment. Its weakest
    cut in two is searched for.
  </>,
];

export function YourDataView(): JSX.Element {
  const settings = useSettings<PhiSettings>("phi");
  const session = useMemo(() => new Session(settings), [settings]);
  const pinned = useSignal<Report | undefined>(undefined);
  useLayoutEffect(() => session.start(), [session]);
  useDroppedFile((file) => session.open(file));

  const [shown, settled, failure] = [
    session.shown.value,
    session.settled.value,
    session.failure.value,
  ];
  return (
    <Layout
      title="How integrated is your data?"
      lead={
        <>
          Five measures of Φ, on two simulated nodes or a time series of your own. Drag{" "}
          <b>coupling</b> and <b>shared noise</b> and see how they differ.
        </>
      }
      guide={GUIDE}
      controls={<DataControls settings={settings} session={session} />}
      tools={
        <>
          <Toolbar settings={settings} report={settled} pinned={pinned} native={NATIVE} />
          <Status report={shown?.report} progress={settled || failure ? undefined : "unknown"} />
          <Glance report={shown?.report} figures={GLANCED} />
          <Problems messages={settings.problems.value} />
          <Problems messages={failure ? [failure] : []} />
        </>
      }
    >
      {shown && (
        <>
          <Headlines {...shown} isStale={!settled} pinned={pinned.value} />
          <div class="notes">
            <Notes report={shown.report} topics={["phi", "data"]} />
          </div>
          <Exact report={shown.report} along="coupling" label="Coupling" />
          <Exact report={shown.report} along="shared-noise" label="Shared noise" />
          <Lags report={shown.report} />
          <Traces picture={shown.picture} />
          <Correlations picture={shown.picture} />
          <Conditions report={shown.report} />
          <Windows report={shown.report} />
        </>
      )}
    </Layout>
  );
}
