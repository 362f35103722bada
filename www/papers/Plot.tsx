import { type CSSProperties, Fragment, type JSX } from "preact";
import type { DotPlot } from "../../pkg/phiscope";

/** A row for each cell, with its seeds, their interval and the paper's value along one axis. */
export function Plot({ figure }: { figure: DotPlot }): JSX.Element {
  const [first = 0, last = 1] = [figure.ticks[0], figure.ticks.at(-1)];
  const share = (value: number): number =>
    Math.min(1, Math.max(0, (value - first) / (last - first)));
  const at = (value: number): CSSProperties => ({ "--at": share(value) });
  return (
    <figure class="plot">
      <figcaption>{figure.title}</figcaption>
      {figure.rows.map(({ label, paper, estimate }) => {
        const { values, centre, low, high, summary } = estimate;
        const seeds = values.filter((value) => value !== null);
        return (
          <Fragment key={label}>
            <span>{label}</span>
            <div class="track" title={summary} role="img" aria-label={summary}>
              {low !== null && (
                <i class="interval" style={{ ...at(low), "--to": share(high ?? last) }} />
              )}
              {seeds.map((value, index) => (
                <i key={index} class="seed" style={at(value)} />
              ))}
              {centre !== null && <i class="centre" style={at(centre)} />}
              {paper !== null && <i class="paper" style={at(paper)} title={`${paper}`} />}
            </div>
            <small>{estimate.unplotted}</small>
          </Fragment>
        );
      })}
      <div class="ticks">
        {figure.ticks.map((tick) => (
          <span key={tick} style={at(tick)}>
            {tick}
          </span>
        ))}
      </div>
      <p class="axis">{figure.axis}</p>
      <p class="key">
        <i class="seed" /> a seed <i class="centre" /> mean or median, with its interval
        {figure.rows.some(({ paper }) => paper !== null) && (
          <span style={{ whiteSpace: "nowrap" }}>
            <i class="paper" /> the paper
          </span>
        )}
      </p>
    </figure>
  );
}
