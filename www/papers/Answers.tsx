import type { JSX } from "preact";

/** Written for studies/phi-anatomy.json. The claims under them, by number, are the evidence. */
const ANSWERS = [
  [
    "Do the findings survive other measures and a searched cut?",
    "Yes. All five measures fall with the quadratic gain and with attention, at the paper's cut and between halves of the units. Geometric Φ and the paper's own fall with the gain at their searched cuts too.",
  ],
  [
    "Which measures see that blocks are disconnected?",
    "Through the projection, none: all blocks read one text, so each tells of what was left out of the others. With every unit measured, geometric Φ loses over nine tenths, and the others about half or less.",
  ],
  [
    "Is the fall explained by worse linear predictability?",
    "It goes with it. What the past tells of the present falls in about the same proportion as Φ, so the share of it that crosses the cut does not fall.",
  ],
  [
    "Why does the proxy rise as ρ falls?",
    "It counts noise that the halves share. With little recurrence, the new letter is nearly all that is unpredictable, and both halves read it. Geometric Φ leaves that out, and falls once ρ is under 0.6.",
  ],
  [
    "Which settings raise Φ without costing bpc?",
    "A lower ρ does, and predicts better too, but nearly all of that rise is shared noise. A leak of 0.7, a fan-in of 3 and blocks are undecided. Only weaker input raised geometric Φ much, and it cost bpc.",
  ],
  [
    "Does Auto-Φ track Gaussian Φ?",
    "No. On random linear systems of 8 to 10 nodes it tends to fall as each of the five rises. It is highest where the state spreads over many directions, as independent nodes do.",
  ],
  [
    "Does cutting the wires tell the same story?",
    "No, it tells the opposite one. Causal integration rises with the quadratic gain, with attention and with ρ, while the paper's Φ falls. It is 0 for blocks that no wire joins, where that Φ hardly moves.",
  ],
];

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
