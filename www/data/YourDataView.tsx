import type { JSX } from "preact";
import { lasting } from "../session/lasting";
import type { Glanced } from "../ui/Glance";
import { Layout } from "../ui/Layout";
import { Notes } from "../ui/Notes";
import { Columns } from "./Columns";
import { DataControls } from "./DataControls";
import { Headlines } from "./Headlines";
import { Correlations, Traces } from "./Pictures";
import { Conditions, Exact, Lags, Windows } from "./Profiles";
import { DataSession } from "./session";
import "../styles/data.css";

const theSession = lasting(() => new DataSession());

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
  const session = theSession();
  const shown = session.shown.value;
  return (
    <Layout
      session={session}
      title="How integrated is your data?"
      lead={
        <>
          Five measures of Φ, on two simulated nodes or a time series of your own. Drag{" "}
          <b>coupling</b> and <b>shared noise</b> and see how they differ.
        </>
      }
      guide={GUIDE}
      controls={<DataControls session={session} />}
      glanced={GLANCED}
    >
      <Columns session={session} />
      {shown && (
        <>
          <Headlines
            report={shown.report}
            caveat={session.caveat.value}
            pinned={session.pinned.value?.report}
          />
          <Notes report={shown.report} />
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
