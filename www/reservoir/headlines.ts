import { CHAOS, INTEGRATION, type Plotted, PROXY } from "../lab/headlines";

const PREDICTION = { unit: "bits per character", digits: 3, axis: "bpc", colour: "green" } as const;

/** Beside its integration and its Φ. */
export const OF_TEXT: Plotted[] = [
  CHAOS,
  {
    ...PREDICTION,
    metric: "ridge_valid_bpc",
    measure: "ridge",
    title: "Prediction",
    meaning: "Surprise at the next letter of unseen text. Lower is better; a blind guess is 4.75.",
  },
  {
    metric: "decode_depth",
    measure: "depth",
    title: "Memory",
    unit: "characters",
    digits: 2,
    meaning: "How far back a letter can still be read from the state, half of the time.",
    axis: "depth (characters)",
    colour: "green",
  },
  {
    ...PREDICTION,
    metric: "logistic_valid_bpc",
    measure: "logistic",
    title: "Prediction, trained readout",
    meaning: "The same surprise, from a logistic readout trained by gradient descent.",
    isOptional: true,
    isSlow: true,
  },
  {
    ...PREDICTION,
    metric: "retrieval_valid_bpc",
    measure: "retrieval",
    title: "Prediction, with retrieval",
    meaning: "The same surprise, from looking up what followed the nearest stored states.",
    isOptional: true,
    isSlow: true,
  },
];

export const HEADLINES = [INTEGRATION, PROXY, ...OF_TEXT];
