import type { JSX } from "preact";
import type { Comparison, JudgedClaim, Study } from "../../pkg/phiscope";
import { Answers } from "./Answers";
import { Plot } from "./Plot";

/** A study's plots and verdicts. `name` is that of a paper's. */
export function StudyReport({
  study,
  name,
}: {
  study: Study;
  name: string | undefined;
}): JSX.Element {
  const texts = study.corpora.map(({ name, train_chars, valid_chars, test_chars }) => {
    const lengths = [train_chars, valid_chars, test_chars].map((n) => n.toLocaleString("en"));
    return ` Text: ${name}, ${lengths.join(" / ")} training / validation / test characters.`;
  });
  return (
    <article class="study">
      <h2>{study.title}</h2>
      <p>{study.about}</p>
      {study.caveats.map((caveat) => (
        <p key={caveat} class="note">
          {caveat}
        </p>
      ))}
      {name === "phi-anatomy" && <Answers />}
      <div class="plots">
        {study.figures.map((figure) => (
          <Plot key={figure.title} figure={figure} />
        ))}
      </div>
      <div class="claims">
        {study.claims.map((claim) => (
          <Claim key={claim.id} claim={claim} />
        ))}
      </div>
      <p class="help">
        Ranges in brackets are 95 % confidence intervals, and comparisons are paired by seed.{texts}
        {name && (
          <>
            {" "}
            To rerun it: <code>phiscope reproduce {name}</code>
          </>
        )}
      </p>
    </article>
  );
}

function Claim({ claim }: { claim: JudgedClaim }): JSX.Element {
  return (
    <details id={`claim-${claim.id}`} class={claim.not_comparable ? "claim apart" : "claim"}>
      <summary>
        <b>{claim.id}</b>
        <span>
          {claim.says}
          {claim.paper && <small>In the paper: {claim.paper}.</small>}
          {claim.not_comparable && <small>Not comparable. {claim.not_comparable}</small>}
        </span>
        <Verdicts of={claim} />
      </summary>
      {claim.comparisons.map((part) => (
        <div key={part.what} class="comparison">
          <p>
            <code>{part.what}</code>
            <small>Wanted {part.wanted}.</small>
            <small>{part.tally}</small>
          </p>
          <p>
            <b>{part.estimate.summary}</b>
            {part.paper && <small>The paper: {part.paper}</small>}
            {part.estimate.seeds.length > 1 && <small>By seed: {part.estimate.by_seed}</small>}
          </p>
          <Verdicts of={part} />
        </div>
      ))}
      {/* A dropped file may lead nowhere but into this page. */}
      {claim.try_it?.startsWith("#") && (
        <p class="comparison">
          <a href={claim.try_it}>Try it, at a browser's size →</a>
        </p>
      )}
    </details>
  );
}

function Verdicts({ of }: { of: JudgedClaim | Comparison }): JSX.Element {
  return (
    <>
      <span class={`verdict ${of.by_rule}`}>
        <small>rule</small> {of.by_rule}
      </span>
      <span class={`verdict ${of.by_interval}`}>
        <small>interval</small> {of.by_interval}
      </span>
    </>
  );
}
