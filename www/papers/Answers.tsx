import type { JSX } from "preact";
import manual from "../../docs/answers.md?raw";

/** Each heading of that page is a question. The study's claims, by number, are the evidence. */
const ANSWERS = manual
  .split(/^## /m)
  .slice(1)
  .map((section) => section.split(/\n\s*\n/));

export function Answers(): JSX.Element {
  return (
    <div class="answers">
      {ANSWERS.map(([question, answer], place) => (
        <section key={question} class="card">
          <h3>
            {place + 1}. {question}
          </h3>
          <p>{answer}</p>
        </section>
      ))}
    </div>
  );
}
