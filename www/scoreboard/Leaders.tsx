import type { JSX } from "preact";
import type { Report } from "../../pkg/phiscope";
import { Figure } from "../ui/Figure";
import { anyReport, bpcOf, bySize, LEARNERS, type Standing } from "./standing";

interface Props {
  standings: Standing[];
  pinned: Report | undefined;
  /** The word for a model that is not yet trained. */
  unfinished: string;
}

/** The figure of each family's largest model. */
export function Leaders({ standings, pinned, unfinished }: Props): JSX.Element {
  const blank = anyReport(standings);
  const figures = bySize(standings)
    .at(-1)
    ?.map((standing) => {
      const { id, family, label } = standing.entry;
      const [metric, bpc] = [`${id}_valid_bpc`, bpcOf(standing)];
      const soFar = blank && bpc ? { ...blank, metrics: { [metric]: bpc } } : undefined;
      const headline = {
        metric,
        status: `${id}_status`,
        title: label,
        unit: "bits per character",
        digits: 3,
        meaning: LEARNERS.find((learner) => learner.family === family)?.about ?? "",
      };
      const before = pinned?.metrics[`${family}_${pinned.settings.units}_valid_bpc`] ?? null;
      return (
        <Figure
          key={family}
          headline={headline}
          report={standing.report ?? soFar}
          caveat={standing.report ? undefined : unfinished}
          pinned={pinned && { ...pinned, metrics: { [metric]: before } }}
        />
      );
    });
  return <>{figures}</>;
}
