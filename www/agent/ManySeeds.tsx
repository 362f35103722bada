import type { JSX } from "preact";
import { Notes, Problems } from "../ui/Notes";
import { Curves } from "./Curves";
import { Standings } from "./Standings";
import type { Seeds } from "./seeds";

const COUNTS = [1, 6, 20, 50];

export function ManySeeds({ seeds }: { seeds: Seeds }): JSX.Element {
  const { settings } = seeds;
  const { seed, seeds: count, episodes } = settings.values.value;
  const [summary, failure] = [seeds.summary.value, seeds.failure.value];
  const running = seeds.wanted.value && !seeds.result.value && !failure;
  return (
    <section class="card wide" aria-label="Over many seeds" aria-busy={running}>
      <h2>
        Over many seeds{" "}
        {running && <span class="tag">{Math.floor(100 * seeds.progress.value)} % trained</span>}
      </h2>
      <p class="help">
        {count > 1
          ? `${count} seeds from ${seed} up, with the same breaks and repairs. Lines are medians and bands the middle half; from six seeds on, the table gives 95 % intervals. A seed that never recovers ranks last; one that had not learned the task is undefined.`
          : "One run is an anecdote. Train the same settings on more seeds to see what is typical."}
      </p>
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
      <Problems messages={failure ? [failure] : []} retry={() => void seeds.run()} />
      {summary && (
        <>
          <Curves of="return" episodes={episodes} tallies={summary.tallies} />
          {summary.tallies.some(({ has_phi }) => has_phi) && (
            <Curves of="phi" episodes={episodes} tallies={summary.tallies} />
          )}
          <Standings tallies={summary.tallies} />
          <Notes report={summary.report} topics={["training"]} />
        </>
      )}
    </section>
  );
}
