import type { JSX } from "preact";
import type { Value } from "../../pkg/phiscope";
import { Figure } from "../ui/Figure";
import { bpcOf, bySize, LEARNERS, type Standing } from "./standing";

interface Props {
  standings: Standing[];
  pinned: Standing[];
  /** The word for a model that is not yet trained. */
  unfinished: string;
}

/** The figure of each family's largest model. */
export function Leaders({ standings, pinned, unfinished }: Props): JSX.Element {
  const [largest = [], largestPinned = []] = [standings, pinned].map((all) => bySize(all).at(-1));
  const figures = largest.map((standing, place) => {
    const { id, family, label } = standing.entry;
    const number = bpcOf(standing);
    const soFar: Value | undefined = number === undefined ? undefined : { kind: "number", number };
    const headline = {
      metric: `${id}_valid_bpc`,
      title: label,
      unit: "bits per character",
      digits: 3,
      meaning: LEARNERS.find((learner) => learner.family === family)?.about ?? "",
    };
    return (
      <Figure
        key={family}
        headline={headline}
        value={standing.trained?.scores.valid.value ?? soFar}
        caveat={standing.trained ? undefined : unfinished}
        pinned={largestPinned[place]?.trained?.scores.valid.value}
      />
    );
  });
  return <>{figures}</>;
}
