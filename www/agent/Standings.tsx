import type { ComponentChildren, JSX } from "preact";
import type { Median, Tally } from "../../pkg/later";
import { Table } from "../ui/Table";
import { COLOURS, showPhi, showReturn } from "./words";

/** A row for each agent. Over several seeds, the figures are medians with their intervals. */
export function Standings({ tallies }: { tallies: Tally[] }): JSX.Element {
  const overSeeds = tallies.some(({ seeds }) => seeds > 1);
  const row = (tally: Tally): ComponentChildren[] => [
    <>
      <i class="agent" style={{ "--agent": `var(--${COLOURS[tally.cell]})` }} /> {tally.label}
    </>,
    tally.episodes.value === null ? (
      <>
        {tally.status} <small>{tally.reason}</small>
      </>
    ) : (
      entry(tally.episodes, (value) => String(value ?? "not recovered"))
    ),
    ...(overSeeds ? [seedsOf(tally)] : []),
    ...[tally.before, tally.after, tally.last].map((median) => entry(median, showReturn)),
    entry(tally.phi, showPhi),
    tally.parameters.toLocaleString("en"),
  ];
  const headings = [
    ...["Agent", "Repair, episodes", ...(overSeeds ? ["Seeds"] : [])],
    ...["Return before", "Just after", "Last 10", "Auto-Φ", "Parameters"],
  ];
  return <Table headings={headings} rows={tallies.map(row)} />;
}

function seedsOf(tally: Tally): JSX.Element {
  return (
    <>
      {tally.recovered} of {tally.seeds} recovered
      <small>
        {tally.not_recovered} did not, {tally.undefined} undefined
      </small>
    </>
  );
}

function entry(median: Median, show: (value: number | null) => string): JSX.Element {
  return (
    <>
      {show(median.value)}
      {median.low !== null && (
        <small>
          {show(median.low)} to {show(median.high)}
        </small>
      )}
    </>
  );
}
