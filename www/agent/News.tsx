import type { JSX } from "preact";
import type { Tally } from "../../pkg/later";
import { said } from "../ui/Figure";

/** The story so far, in a line: learning, the last break, and each agent's recovery from it. */
export function News({ tallies, isStruck }: { tallies: Tally[]; isStruck: boolean }): JSX.Element {
  const damage = tallies[0]?.repairs.at(-1)?.damage;
  const stories = tallies.flatMap(({ label, repairs }) => {
    const latency = repairs.at(-1)?.episodes.value;
    return latency
      ? [`${label}: ${said(latency, (count) => `recovered in ${count} episodes`)}.`]
      : [];
  });
  return (
    <p class="news" data-broken={damage && true}>
      {damage ? <b>“{damage.actuator}” has broken! </b> : "They are learning the way to the star. "}
      {isStruck ? "The way that they learned is shut." : stories.join(" ")}
    </p>
  );
}
