import type { JSX } from "preact";
import type { ScoreboardSettings } from "../../pkg/phiscope";
import { Chart, type Line } from "../ui/Chart";
import { rangeOf } from "./SizeChart";
import { bpcOf, bySize, grouped, LEARNERS, type Standing, statusOf } from "./standing";

interface Props {
  standings: Standing[];
  settings: ScoreboardSettings;
  /** Of the training text, once it has been read. */
  characters: number | undefined;
}

/** A card for each size, with its models' validation figures as they learn. */
export function Curves({ standings, settings, characters }: Props): JSX.Element {
  const { steps, batch, context, epochs } = settings;
  const passesAStep = (batch * context) / (characters ?? Number.POSITIVE_INFINITY);
  // A readout is validated after each pass, and a ridge fit is one pass.
  const trail = (standing: Standing): [passes: number, bpc: number | undefined][] => {
    const { entry, curve } = standing;
    if (entry.family === "ridge") return [[1, bpcOf(standing)]];
    const isTransformer = entry.family === "transformer";
    return curve.map((point, at) => [
      isTransformer ? point.step * passesAStep : at + 1,
      point.valid_bpc,
    ]);
  };
  const sizes = bySize(standings);
  const yRange = rangeOf(sizes.flat().flatMap((one) => trail(one).map(([, bpc]) => bpc)));

  const card = (size: Standing[], place: number): JSX.Element => {
    const trails = size.map((standing) => new Map(trail(standing)));
    const passes = [0, epochs, steps * passesAStep, ...trails.flatMap((one) => [...one.keys()])];
    const x = [...new Set(passes)].sort((a, b) => a - b);
    const lines = LEARNERS.map(
      ({ name, colour }, at): Line => ({
        label: name,
        colour,
        values: x.map((x) => trails[at]?.get(x)),
      }),
    );
    const title = `Learning at about ${grouped(size[0]?.entry.parameters)} parameters`;
    return (
      <section
        key={place}
        class="card learning"
        data-points={size.flatMap((one) => one.curve).length}
      >
        <h2>{title}</h2>
        {size.filter(statusOf).map((standing) => (
          <p key={standing.entry.id} class="note">
            {standing.entry.label}: {statusOf(standing)}.
          </p>
        ))}
        <Chart
          description={title}
          x={x}
          lines={lines}
          xLabel="passes over the training text"
          yLabel="validation bpc"
          yRange={yRange}
          height={190}
        />
      </section>
    );
  };
  return <>{sizes.map(card)}</>;
}
