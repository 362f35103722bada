import { type Actuator, AgentRace, AgentSeeds, type Frame, type Summary } from "../../pkg/later";
import { beginWork } from "../compute/serve";

/** About one frame of the screen. */
const SLICE_MS = 16;
/** A very long run takes long to sum up, so it trains this many times as long in between. */
const TRAINING_PER_SUMMARY = 5;

export interface Update {
  frame: Frame;
  /** Left out if it has not changed. */
  summary?: Summary;
}

let race: AgentRace;
let summed = { records: -1, milliseconds: 0 };
let seeds: AgentSeeds;

function advance(steps: number): Update {
  const slice = Math.max(SLICE_MS, TRAINING_PER_SUMMARY * summed.milliseconds);
  const frame = race.advance(steps, slice);
  if (frame.records === summed.records) return { frame };
  const start = performance.now();
  const summary = race.summary();
  summed = { records: frame.records, milliseconds: performance.now() - start };
  return { frame, summary };
}

/** A worker is used for one of three jobs: the race on show, training a seed, or gathering seeds. */
export const agent = {
  open(link: string): Update {
    const opened = new AgentRace(link);
    race?.free();
    race = opened;
    summed = { records: -1, milliseconds: 0 };
    return advance(0);
  },
  advance,
  intervene: (actuator: Actuator, breaks: boolean): string => race.intervene(actuator, breaks),

  train: (link: string, job: number): Promise<Uint8Array> =>
    AgentSeeds.train(link, job, beginWork()),

  /** Returns the number of jobs. */
  gather(link: string): number {
    const begun = new AgentSeeds(link);
    seeds?.free();
    seeds = begun;
    return seeds.jobs();
  },
  add: (job: number, run: Uint8Array): Summary => seeds.add(job, run),
};
