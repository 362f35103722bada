import type { JSX } from "preact";
import type { Median, Tally } from "../../pkg/later";
import { COLOURS, showPhi, showReturn } from "./words";

/** A row for each agent. Over several seeds, the figures are medians with their intervals. */
export function Standings({ tallies }: { tallies: Tally[] }): JSX.Element {
  const overSeeds = tallies.some(({ seeds }) => seeds > 1);
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            <th>Agent</th>
            <th>Parameters</th>
            <th>Return before</th>
            <th>Just after</th>
            <th>Last 10</th>
            <th>Repair, episodes</th>
            {overSeeds && <th>Seeds</th>}
            <th>Auto-Φ</th>
          </tr>
        </thead>
        <tbody>
          {tallies.map((tally) => (
            <tr key={tally.cell} style={{ "--agent": `var(--${COLOURS[tally.cell]})` }}>
              <th scope="row">
                <i /> {tally.label}
              </th>
              <td>{tally.parameters.toLocaleString("en")}</td>
              <Entry median={tally.before} show={showReturn} />
              <Entry median={tally.after} show={showReturn} />
              <Entry median={tally.last} show={showReturn} />
              {tally.episodes.value === null ? (
                <td class="reason">
                  {tally.status} <small>{tally.reason}</small>
                </td>
              ) : (
                <Entry median={tally.episodes} show={(value) => String(value ?? "not recovered")} />
              )}
              {overSeeds && (
                <td>
                  {tally.recovered} of {tally.seeds} recovered
                  <small>
                    {tally.not_recovered} did not, {tally.undefined} undefined
                  </small>
                </td>
              )}
              <Entry median={tally.phi} show={showPhi} />
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Entry(props: { median: Median; show: (value: number | null) => string }): JSX.Element {
  const { median, show } = props;
  return (
    <td>
      {show(median.value)}
      {median.low !== null && (
        <small>
          {show(median.low)} to {show(median.high)}
        </small>
      )}
    </td>
  );
}
