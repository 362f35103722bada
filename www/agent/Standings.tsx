import type { ComponentChildren, JSX } from "preact";
import type { Figure, Tally } from "../../pkg/later";
import { said } from "../ui/Figure";
import { Table } from "../ui/Table";
import { COLOURS, showPhi, showReturn } from "./words";

/** A row for each agent. Over several seeds, the figures are medians with their intervals. */
export function Standings({ tallies }: { tallies: Tally[] }): JSX.Element {
  const overSeeds = tallies.some(({ seeds }) => seeds > 1);
  const row = (tally: Tally): ComponentChildren[] => [
    <>
      <i class="agent" style={{ "--agent": `var(--${COLOURS[tally.cell]})` }} /> {tally.label}
    </>,
    <>
      {entry(tally.episodes, String)}
      <small>{tally.reason}</small>
    </>,
    ...(overSeeds ? [seedsOf(tally)] : []),
    ...[tally.before, tally.after, tally.last].map((figure) => entry(figure, showReturn)),
    tally.has_phi ? entry(tally.phi, showPhi) : "–",
    tally.parameters.toLocaleString("en"),
  ];
  const headings = [
    ...["Agent", "Repair, episodes", ...(overSeeds ? ["Seeds"] : [])],
    ...["Return before", "Just after", "Last 10", "Auto-Φ", "Parameters"],
  ];
  return <Table headings={headings} rows={tallies.map(row)} />;
}

function seedsOf(tally: Tally): JSX.Element {
  const others = Object.entries({
    "did not": tally.not_recovered,
    "repaired by hand or interrupted": tally.cut_short,
    "undefined, and left out of the median": tally.undefined,
  });
  return (
    <>
      {tally.recovered} of {tally.seeds} recovered
      {others.map(
        ([words, count]) =>
          count > 0 && (
            <small key={words}>
              {count} {words}
            </small>
          ),
      )}
    </>
  );
}

function entry({ value, interval }: Figure, show: (number: number) => string): JSX.Element {
  return (
    <>
      {said(value, show)}
      {interval && (
        <small class="range">{interval.map((end) => said(end, show)).join(" to ")}</small>
      )}
    </>
  );
}
