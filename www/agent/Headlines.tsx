import type { JSX } from "preact";
import type { Repair, Tally, Value } from "../../pkg/later";
import { Figure, type Headline, reasonOf, said } from "../ui/Figure";
import { Notes } from "../ui/Notes";
import { Curves } from "./Curves";
import { Standings } from "./Standings";
import { type AgentSession, counterpartOf } from "./session";
import { showReturn } from "./words";

const RETURN: Headline = {
  metric: "return_final",
  title: "Return",
  unit: "over the last 10 episodes",
  digits: 2,
  meaning:
    "The reward in one attempt, or episode: +1 at the goal, and −0.01 for each step. The best is 0.94 and the worst −0.2.",
};
const LATENCY: Headline = {
  metric: "repair_episodes",
  title: "Repair latency",
  unit: "episodes",
  digits: 0,
  meaning:
    "The time from the damage until five episodes in a row average 90 % of the return before it.",
};
const PHI: Headline = {
  metric: "auto_phi_percent",
  title: "Auto-Φ",
  unit: "% on average",
  digits: 2,
  meaning: "How much of a layer's recent activity its few main patterns leave out.",
};

function inPercent({ phi: { value } }: Tally): Value {
  return value.kind === "number" ? { ...value, number: 100 * value.number } : value;
}

/** The watched run's three figures, with their curves. */
export function Headlines({ session }: { session: AgentSession }): JSX.Element | null {
  const { player } = session;
  const [summary, tally] = [player.summary.value, player.tally.value];
  if (!summary || !tally) return null;
  const { tallies, report } = summary;
  const pinned = counterpartOf(tally, session.pinnedTallies.value.watched);
  const isRace = tallies.length > 1;
  const figure = (headline: Headline, of: (tally: Tally) => Value) => ({
    headline: isRace ? { ...headline, title: `${headline.title}: ${tally.label}` } : headline,
    value: of(tally),
    caveat: session.caveat.value,
    // The pinned run had ended, so this one must have too.
    pinned: pinned && player.result.value && of(pinned),
  });
  const curves = { episodes: Number(report.settings.episodes), tallies, marked: tally, pinned };
  return (
    <>
      <Notes report={report} />
      <Figure {...figure(RETURN, ({ last }) => last.value)}>
        <Curves of="return" {...curves} />
      </Figure>
      <Figure {...figure(LATENCY, ({ episodes }) => episodes.value)}>
        <ol class="repairs">
          {tally.repairs.map((repair, index) => (
            <RepairStory
              key={index}
              repair={repair}
              explains={repair.reason !== reasonOf(tally.episodes.value)}
            />
          ))}
        </ol>
      </Figure>
      {isRace && (
        <section class="card wide">
          <h2>The race on this seed</h2>
          <Standings tallies={tallies} />
        </section>
      )}
      <Figure {...figure(PHI, inPercent)}>
        {tallies.some(({ has_phi }) => has_phi) && <Curves of="phi" {...curves} />}
      </Figure>
    </>
  );
}

/** `explains` is false where the headline already gives the reason. */
function RepairStory({ repair, explains }: { repair: Repair; explains: boolean }): JSX.Element {
  const { damage, before, after, line, episodes, steps, reason } = repair;
  return (
    <li>
      <b>
        “{damage.actuator}” broke after {damage.episodes} episodes
      </b>
      <dl>
        <dt>Return before</dt>
        <dd>{showReturn(before)}</dd>
        <dt>Just after</dt>
        <dd>{showReturn(after)}</dd>
        <dt>90 % line</dt>
        <dd>{showReturn(line)}</dd>
        <dt>Latency</dt>
        <dd>
          {said(episodes.value, (count) => `${count} episodes, ${said(steps.value, String)} steps`)}
        </dd>
      </dl>
      {explains && reason && <p class="help">Note: {reason}.</p>}
    </li>
  );
}
