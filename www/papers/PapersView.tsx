import type { JSX } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { lasting } from "../session/lasting";
import { chooseFile, FileIntake } from "../ui/files";
import { Guide } from "../ui/Guide";
import { Messages } from "../ui/Messages";
import { SingleRun } from "./SingleRun";
import { StudyReport } from "./StudyReport";
import { PapersSession, STUDIES } from "./session";
import "../styles/study.css";
import "../styles/papers.css";

const theSession = lasting(() => new PapersSession());

const GUIDE = [
  <>Each small dot in a plot is one seed, and the diamond is the paper's own figure.</>,
  <>Open a claim to see every seed behind its verdict, and a link that tries it live.</>,
  <>
    See <a href="#papers?study=riiu">claims that fail</a>, or{" "}
    <a href="#papers?study=phi-anatomy">what the papers left open</a>.
  </>,
];

export function PapersView(): JSX.Element {
  const session = theSession();
  const dismiss = (): void => {
    session.problems.value = [];
  };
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
        {Object.entries(STUDIES).map(([study, label]) => (
          <a
            key={study}
            href={`#papers?study=${study}`}
            aria-current={study === session.study.value ? "page" : undefined}
          >
            {label}
          </a>
        ))}
        <button type="button" onClick={chooseFile}>
          Open or drop a result…
        </button>
        <FileIntake accept=".json" open={(file) => session.open(file)} />
      </nav>
      <Messages messages={session.problems.value} dismiss={session.shown.value && dismiss} />
      <Result key={session.shown.value} session={session} />
    </div>
  );
}

/** The result on show, whose open claims are those that the address names. */
function Result({ session }: { session: PapersSession }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [shown, openClaims] = [session.shown.value, session.openClaims.value];
  const claims = (): HTMLDetailsElement[] => [
    ...(frame.current?.querySelectorAll<HTMLDetailsElement>("details.claim") ?? []),
  ];
  useLayoutEffect(() => {
    for (const claim of claims()) claim.open = openClaims.includes(idOf(claim));
  }, [openClaims]);
  // Back from "Try it" leads to the claim that was opened last.
  useEffect(() => {
    const last = claims().find((claim) => idOf(claim) === openClaims.at(-1));
    last?.scrollIntoView({ block: "center" });
  }, []);
  const [error] = useErrorBoundary();
  if (error) return <Messages messages={[{ text: "That file cannot be shown: it is damaged." }]} />;
  return (
    <div
      ref={frame}
      onToggleCapture={({ target }) => {
        const claim = target as HTMLDetailsElement;
        if (claims().includes(claim)) session.setClaim(idOf(claim), claim.open);
      }}
    >
      {shown &&
        ("claims" in shown ? (
          <StudyReport study={shown} name={session.study.value} />
        ) : (
          <SingleRun report={shown} />
        ))}
    </div>
  );
}

function idOf(claim: HTMLDetailsElement): string {
  return claim.id.replace("claim-", "");
}
