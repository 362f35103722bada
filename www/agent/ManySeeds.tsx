import type { JSX } from "preact";
import { Notes } from "../ui/Notes";
import { StopButton } from "../ui/Toolbar";
import { Curves } from "./Curves";
import { Standings } from "./Standings";
import { type AgentSession, counterpartOf } from "./session";

const COUNTS = [1, 6, 20, 50];

export function ManySeeds({ session }: { session: AgentSession }): JSX.Element {
  const { settings, seeds, player } = session;
  const { seed, seeds: count, episodes } = settings.values.value;
  const [summary, state] = [seeds.summary.value, seeds.work.state.value];
  const [running, share] = [state === "running", seeds.work.progress.value ?? 0];
  const pinned = counterpartOf(player.tally.value, session.pinnedTallies.value.medians);
  return (
    <section class="card wide" aria-label="Over many seeds" aria-busy={running}>
      <h2>
        Over many seeds {running && <span class="tag">{Math.floor(100 * share)} % trained</span>}
        {state === "stopped" && <span class="tag">stopped</span>}
      </h2>
      <p class="help">
        {count > 1
          ? `These are ${count} seeds from ${seed} up, with the same breaks and repairs. Each line is a median, and its band holds the middle half of the seeds. With six seeds or more, the table gives 95 % intervals. A seed that never recovers counts as the slowest, and one that had not learned the task has no time to recover.`
          : "One run is an anecdote. Train the same settings on more seeds to see what is typical."}
      </p>
      <div class="buttons">
        <span class="joined">
          {COUNTS.map((option) => (
            <button
              key={option}
              type="button"
              aria-pressed={option === count}
              onClick={() => settings.change({ seeds: option })}
            >
              {option === 1 ? "One seed" : `${option} seeds`}
            </button>
          ))}
        </span>
        {(running || state === "stopped") && (
          <StopButton work={seeds.work} labels={["Stop training", "Train the rest"]} />
        )}
      </div>
      {summary && (
        <>
          <Curves of="return" episodes={episodes} tallies={summary.tallies} pinned={pinned} />
          {summary.tallies.some(({ has_phi }) => has_phi) && (
            <Curves of="phi" pinned={pinned} episodes={episodes} tallies={summary.tallies} />
          )}
          <Standings tallies={summary.tallies} />
          <Notes report={summary.report} />
        </>
      )}
    </section>
  );
}
