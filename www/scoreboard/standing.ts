import type {
  Entry,
  Family,
  Point,
  ScoreboardSettings,
  Standing as Trained,
} from "../../pkg/scoreboard";
import { numberOf } from "../ui/Figure";
import type { Colour } from "../ui/theme";

/** An entry, and how far it has come. */
export interface Standing {
  entry: Entry;
  curve: Point[];
  trained?: Trained;
}

export type Learner = Exclude<Family, "ngram" | "retrieval">;

export const LEARNERS: { family: Learner; name: string; colour: Colour; about: string }[] = [
  {
    family: "ridge",
    name: "Ridge",
    colour: "orange",
    about: "A fixed random reservoir, read out by least squares in one pass.",
  },
  {
    family: "logistic",
    name: "Logistic",
    colour: "green",
    about: "The same reservoir, with a readout trained to predict the next letter.",
  },
  {
    family: "transformer",
    name: "Transformer",
    colour: "blue",
    about: "A transformer with about as many weights, all of them trained.",
  },
];

/** The validation figure, or the best so far of an entry that is still learning. */
export function bpcOf({ curve, trained }: Standing): number | undefined {
  if (trained) return numberOf(trained.scores.valid.value);
  return curve.length > 0 ? Math.min(...curve.map((point) => point.valid_bpc)) : undefined;
}

/** Why a finished entry has no figure. */
export function statusOf({ trained }: Standing): string | undefined {
  const value = trained?.scores.valid.value;
  if (!value || value.kind === "number") return undefined;
  return value.reason ? `${value.words}: ${value.reason}` : value.words;
}

/** Whether it learns by steps. The others take a moment. */
export function isSlow({ entry }: Standing): boolean {
  return entry.family === "logistic" || entry.family === "transformer";
}

export function shareDone(standings: Standing[], { steps, epochs }: ScoreboardSettings): number {
  const share = ({ entry, curve, trained }: Standing): number => {
    if (trained) return 1;
    return entry.family === "logistic" ? curve.length / epochs : (curve.at(-1)?.step ?? 0) / steps;
  };
  return standings.filter(isSlow).reduce((sum, one, _, all) => sum + share(one) / all.length, 0);
}

/** The three families at each size, from the smallest up. */
export function bySize(standings: Standing[]): Standing[][] {
  const sizes = new Set(standings.flatMap(({ entry }) => entry.units ?? []));
  return [...sizes].map((units) => standings.filter(({ entry }) => entry.units === units));
}

export function grouped(count: number | null | undefined): string {
  return count?.toLocaleString("en") ?? "";
}
