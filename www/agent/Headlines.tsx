import type { JSX } from "preact";
import type { Repair, Report, Tally } from "../../pkg/later";
import { Figure, type Headline } from "../ui/Figure";
import { Notes } from "../ui/Notes";
import { Curves } from "./Curves";
import { Standings } from "./Standings";
import { type AgentSession, counterpartOf } from "./session";
import { showReturn } from "./words";

const RETURN: Headline = {
  metric: "return_final",
  status: "return_status",
  title: "Return",
  unit: "over the last 10 episodes",
  digits: 2,
  meaning:
    "Reward in an episode: +1 at the goal, −0.01 a step. The best is 0.94 and the worst −0.2.",
};
const LATENCY: Headline = {
  metric: "repair_episodes",
  status: "repair_status",
  title: "Repair latency",
  unit: "episodes",
  digits: 0,
  meaning:
    "From the first damage until five episodes in a row average 90 % of the return before it.",
};
const PHI: Headline = {
  metric: "auto_phi_percent",
  status: "auto_phi_status",
  title: "Auto-Φ",
  unit: "% on average",
  digits: 2,
  meaning: "The share of a layer's recent activity that lies outside its few main directions.",
};

/** One agent's figures under the headlines' names, whatever else has been run. */
function figuresOf(tally: Tally, report: Report): Report {
  const { last, episodes, phi, status, reason, has_phi } = tally;
  const outcome =
    status === "pending" ? (tally.repairs.length ? "not yet" : "no damage yet") : status;
  const metrics = {
    return_final: last.value,
    return_status: "…",
    repair_episodes: episodes.value,
    repair_status: `${outcome}: ${reason ?? ""}`,
    auto_phi_percent: phi.value === null ? null : 100 * phi.value,
    auto_phi_status: has_phi ? "…" : "none: only an RIIU keeps a window of its own states",
  };
  return { ...report, metrics };
}

/** The watched run's three figures, with their curves. */
export function Headlines({ session }: { session: AgentSession }): JSX.Element | null {
  const { player } = session;
  const [summary, tally] = [player.summary.value, player.tally.value];
  if (!summary || !tally) return null;
  const { tallies, report } = summary;
  const pinned = counterpartOf(tally, session.pinnedTallies.value.watched);
  const isRace = tallies.length > 1;
  const figure = (headline: Headline) => ({
    headline: isRace ? { ...headline, title: `${headline.title}: ${tally.label}` } : headline,
    report: figuresOf(tally, report),
    caveat: session.caveat.value,
    // The pinned run had ended, so this one must have too.
    pinned: pinned && player.result.value && figuresOf(pinned, report),
  });
  const curves = { episodes: Number(report.settings.episodes), tallies, marked: tally, pinned };
  return (
    <>
      <Notes report={report} />
      <Figure {...figure(RETURN)}>
        <Curves of="return" {...curves} />
      </Figure>
      <Figure {...figure(LATENCY)}>
        <ol class="repairs">
          {tally.repairs.map((repair, index) => (
            <RepairStory key={index} repair={repair} explains={index > 0 || !!repair.episodes} />
          ))}
        </ol>
      </Figure>
      {isRace && (
        <section class="card wide">
          <h2>The race on this seed</h2>
          <Standings tallies={tallies} />
        </section>
      )}
      <Figure {...figure(PHI)}>
        {tallies.some(({ has_phi }) => has_phi) && <Curves of="phi" {...curves} />}
      </Figure>
    </>
  );
}

/** `explains` is false where the headline already gives the reason. */
function RepairStory({ repair, explains }: { repair: Repair; explains: boolean }): JSX.Element {
  const { damage, before, after, line, status, episodes, steps, reason } = repair;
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
        <dd>{episodes === null ? status : `${episodes} episodes, ${steps} steps`}</dd>
      </dl>
      {explains && reason && <p class="help">Note: {reason}.</p>}
    </li>
  );
}
