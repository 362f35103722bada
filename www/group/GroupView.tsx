import type { JSX } from "preact";
import type { Glanced } from "../ui/Glance";
import { Layout } from "../ui/Layout";
import { Notes } from "../ui/Notes";
import { Comparison } from "./Comparison";
import { GroupControls } from "./GroupControls";
import { RowTable } from "./RowTable";
import { Subjects } from "./Subjects";
import { theGroup } from "./session";
import "../styles/data.css";

const GLANCED: Glanced[] = [
  ["Difference", "difference_bits", 3],
  ["p", "difference_p_value", 3],
];

const GUIDE = [
  <>
    Drop a recording for each subject. Each may hold both conditions, in a column named{" "}
    <b>condition</b> or as an EDF file's annotations.
  </>,
  <>
    Or drop a file for each subject and condition, such as sub-01_rest.edf and sub-01_task.edf, and
    type <b>rest,task</b> under “Conditions to compare”.
  </>,
  <>
    To look closely at one of your files, choose it from the menu of data for a single recording.
  </>,
];

export function GroupView(): JSX.Element {
  const session = theGroup();
  const report = session.shown.value?.report;
  const hasFiles = session.listed.value.some(({ key }) => key);
  return (
    <Layout
      session={session}
      title="Does Φ differ between two conditions?"
      lead={
        <>
          See each subject's Φ in each condition, and whether the group's difference is more than
          chance. Drop several recordings here to measure your own, or go back to{" "}
          <a href="#phi">a single recording</a>.
        </>
      }
      guide={GUIDE}
      controls={<GroupControls session={session} />}
      commands={{ caveat: hasFiles ? "Run it in the folder that has your files." : "" }}
      glanced={GLANCED}
      openAll={(files) => session.open(files)}
    >
      {report && (
        <>
          <Subjects report={report} />
          <Comparison
            report={report}
            caveat={session.caveat.value}
            pinned={session.pinned.value?.report}
          />
          <Notes report={report} />
          <RowTable report={report} />
        </>
      )}
    </Layout>
  );
}
