import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useErrorBoundary } from "preact/hooks";
import type { Report, Study } from "../../pkg/phiscope";
import { messageOf } from "../compute/errors";
import { FileButton, useDroppedFile } from "../ui/files";
import { Guide } from "../ui/Guide";
import { Problems } from "../ui/Notes";
import { SingleRun } from "./SingleRun";
import { StudyReport } from "./StudyReport";
import "../styles/study.css";
import "../styles/papers.css";

const FORMAT = 1;
const MAX_BYTES = 100e6;
const RESULTS = import.meta.glob<string>("../../studies/*.json", {
  query: "?url&no-inline",
  import: "default",
  eager: true,
});
const PAPERS = {
  "phi-gains": "Two mechanisms that lower Φ",
  fragmentation: "Cutting into blocks",
  transformer: "The matched transformer",
  riiu: "The RIIU",
  "phi-anatomy": "Past the papers",
};
const GUIDE = [
  <>Each small dot in a plot is one seed, and the diamond is the paper's own figure.</>,
  <>Open a claim to see every seed behind its verdict, and a link that tries it live.</>,
  <>
    See <a href="#papers?study=riiu">claims that fail</a>, or{" "}
    <a href="#papers?study=phi-anatomy">what the papers left open</a>.
  </>,
];

function studyInAddress(): string {
  return new URLSearchParams(location.hash.split("?")[1]).get("study") ?? "phi-gains";
}

export function PapersView(): JSX.Element {
  const name = useSignal<string | undefined>(studyInAddress());
  const shown = useSignal<Study | Report | undefined>(undefined);
  const problem = useSignal("");

  const follow = async (): Promise<void> => {
    const wanted = studyInAddress();
    name.value = wanted;
    const outcome = await committed(wanted).catch(messageOf);
    if (name.value !== wanted) return;
    problem.value = typeof outcome === "string" ? outcome : "";
    shown.value = typeof outcome === "string" ? undefined : outcome;
  };
  const open = async (file: File): Promise<void> => {
    try {
      shown.value = await parse(file);
      name.value = undefined;
      problem.value = "";
    } catch (error) {
      problem.value = `“${file.name.slice(0, 60)}” cannot be shown: ${messageOf(error)}`;
    }
  };
  const [, recover] = useErrorBoundary(() => {
    shown.value = undefined;
    problem.value = "That file cannot be shown: it is damaged.";
    recover();
  });

  useDroppedFile(open);
  useEffect(() => {
    addEventListener("hashchange", follow);
    void follow();
    return () => removeEventListener("hashchange", follow);
  }, []);

  return (
    <div class="papers">
      <div class="intro">
        <h1>Which of the papers' claims hold?</h1>
        <p>
          These are reruns at the papers' full budget, on our own random draws. A claim is judged
          twice: by the <b>rule</b> that it states, and by whether a 95 % confidence <b>interval</b>{" "}
          over seeds settles it. Many constants were chosen to match the papers' tables, so
          agreement is partly calibration.
        </p>
        <Guide steps={GUIDE} />
      </div>
      <nav aria-label="Papers">
        {Object.entries(PAPERS).map(([study, label]) => (
          <a
            key={study}
            href={`#papers?study=${study}`}
            aria-current={study === name.value ? "page" : undefined}
            // After a file of the user's, the address may already be this one.
            onClick={({ currentTarget }) => currentTarget.hash === location.hash && follow()}
          >
            {label}
          </a>
        ))}
        <FileButton label="Open or drop a result…" accept=".json" open={open} />
      </nav>
      <Problems messages={problem.value ? [problem.value] : []} />
      {shown.value &&
        ("claims" in shown.value ? (
          <StudyReport key={shown.value} study={shown.value} name={name.value} />
        ) : (
          <SingleRun report={shown.value} />
        ))}
    </div>
  );
}

async function committed(name: string): Promise<Study | Report> {
  if (!Object.hasOwn(PAPERS, name)) throw new Error(`No study is named “${name.slice(0, 60)}”.`);
  const response = await fetch(RESULTS[`../../studies/${name}.json`] as string);
  if (!response.ok) throw new Error(`The result could not be loaded (status ${response.status}).`);
  return parse(await response.blob());
}

async function parse(file: Blob): Promise<Study | Report> {
  if (file.size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 1e6} MB.`);
  const result = await new Response(file).json().catch(() => undefined);
  if (typeof result?.format !== "number" || !("claims" in result || "metrics" in result)) {
    throw new Error("it is not a sweep's result.json, nor the JSON result of one run.");
  }
  if (result.format !== FORMAT) {
    throw new Error(`its format is version ${result.format}, and this page reads ${FORMAT}.`);
  }
  return result;
}
