import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useErrorBoundary, useRef } from "preact/hooks";
import type { Report, Study } from "../../pkg/phiscope";
import { messageOf } from "../compute/errors";
import { Problems } from "../ui/Notes";
import { SingleRun } from "./SingleRun";
import { StudyReport } from "./StudyReport";
import "../styles/study.css";
import "../styles/papers.css";

const FORMAT = 1;
const MOST_BYTES = 100e6;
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
};

function urlOf(study: string): string | undefined {
  return RESULTS[`../../studies/${study}.json`];
}

function studyInAddress(): string {
  return new URLSearchParams(location.hash.split("?")[1]).get("study") ?? "phi-gains";
}

export function PapersView(): JSX.Element {
  const chooser = useRef<HTMLInputElement>(null);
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
  const open = async (file: File | undefined): Promise<void> => {
    if (!file) return;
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

  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    addEventListener("hashchange", follow, options);
    addEventListener("dragover", (event) => event.preventDefault(), options);
    const drop = (event: DragEvent): void => {
      event.preventDefault();
      void open(event.dataTransfer?.files[0]);
    };
    addEventListener("drop", drop, options);
    void follow();
    return () => listening.abort();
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
      </div>
      <nav aria-label="Papers">
        {Object.entries(PAPERS)
          .filter(([study]) => urlOf(study))
          .map(([study, label]) => (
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
        <button type="button" onClick={() => chooser.current?.click()}>
          Open or drop a result…
        </button>
      </nav>
      <input
        ref={chooser}
        type="file"
        accept=".json"
        hidden
        onChange={({ currentTarget }) => {
          void open(currentTarget.files?.[0]);
          currentTarget.value = "";
        }}
      />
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
  const url = urlOf(name);
  if (!url) {
    throw new Error(
      `That study's result is not part of this site. Run “phiscope reproduce ${name}”, and drop its result.json here.`,
    );
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`The result could not be loaded (status ${response.status}).`);
  return parse(await response.blob());
}

async function parse(file: Blob): Promise<Study | Report> {
  if (file.size > MOST_BYTES) throw new Error(`it is over ${MOST_BYTES / 1e6} MB.`);
  const result = await new Response(file).json().catch(() => undefined);
  if (typeof result?.format !== "number" || !("claims" in result || "metrics" in result)) {
    throw new Error("it is not a sweep's result.json, nor the JSON result of one run.");
  }
  if (result.format !== FORMAT) {
    throw new Error(`its format is version ${result.format}, and this page reads ${FORMAT}.`);
  }
  return result;
}
