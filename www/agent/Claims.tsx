import type { ReadonlySignal } from "@preact/signals";
import type { JSX } from "preact";
import type { AgentSettings, Summary } from "../../pkg/later";
import type { SettingsState } from "../settings/state";
import { Table } from "../ui/Table";

interface Props {
  settings: SettingsState<AgentSettings>;
  summary: ReadonlySignal<Summary | undefined>;
}

const WORLDS: Record<AgentSettings["world"], string> = {
  backdoor:
    "This world is not quite the paper's. Read literally, its world has no route to the goal " +
    "without “right”, so this one adds the passage.",
  corner:
    "This is the paper's world, read literally: it has no passage, so no route leads to the goal " +
    "without “right”.",
};

/** What the paper reports, beside what has been measured here. */
export function Claims({ settings, summary }: Props): JSX.Element {
  const { world, cell } = settings.values.value;
  const seeds = summary.value?.tallies[0]?.seeds ?? 1;
  return (
    <section class="card wide paper-claims" aria-label="The paper's claims">
      <h2>
        The paper's claims
        {cell !== "all" && (
          <button type="button" onClick={() => settings.change({ cell: "all" })}>
            Race all four agents
          </button>
        )}
      </h2>
      <Table
        headings={["Figure", "The RIIU paper", seeds > 1 ? "Here" : "This run"]}
        rows={(summary.value?.claims ?? []).map(({ what, paper, measured }) => [
          what,
          paper,
          measured ? <b>{measured}</b> : <span class="help">not run</span>,
        ])}
      />
      <p class="help">
        {WORLDS[world]} The paper does not say over how many episodes it averages a recovery. Here
        it is five, so even an unharmed agent would take 30 steps. If the paper's “steps” mean
        weight updates, compare them with our episodes. The starting weights, and a bonus for
        exploring, are our own choice, and every agent gets the same. They share one learning rate
        too: try a larger one before you judge the GRU.
      </p>
    </section>
  );
}
