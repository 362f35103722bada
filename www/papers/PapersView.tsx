import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { lasting } from "../session/lasting";
import { chooseFile, FileIntake } from "../ui/files";
import { Guide } from "../ui/Guide";
import { Messages } from "../ui/Messages";
import { Answers } from "./Answers";
import { PapersSession, STUDIES } from "./session";
import "../styles/study.css";
import "../styles/papers.css";

const theSession = lasting(() => new PapersSession());

const GUIDE = [
  <>Each faint dot is one seed, and a diamond is the paper's figure. Point at one for values.</>,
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
          We reran the papers' experiments at full size, with our own random draws, or seeds. A
          claim is judged twice: by the <b>rule</b> that it states, and by whether a 95 % confidence{" "}
          <b>interval</b> over seeds settles it. Many constants were chosen to match the papers'
          tables, so part of the agreement is by construction.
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
        <button type="button" onClick={() => chooseFile()}>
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
function Result({ session }: { session: PapersSession }): JSX.Element | null {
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
  if (!shown) return null;
  const study = session.study.value;
  return (
    <div
      ref={frame}
      class="result"
      onToggleCapture={({ target }) => {
        const claim = target as HTMLDetailsElement;
        if (claims().includes(claim)) session.setClaim(idOf(claim), claim.open);
      }}
    >
      {/* The core escapes every text in it. */}
      <div dangerouslySetInnerHTML={{ __html: shown.html }} />
      {study === "phi-anatomy" && <Answers />}
      {study && (
        <p class="help">
          To rerun it: <code>phiscope reproduce {study}</code>
        </p>
      )}
      {shown.link && <a href={shown.link}>Run its settings here</a>}
    </div>
  );
}

function idOf(claim: HTMLDetailsElement): string {
  return claim.id.replace("claim-", "");
}
