import { computed, signal } from "@preact/signals";
import type { AgentSettings, Tally } from "../../pkg/later";
import type { Work } from "../session/job";
import { Session, type Shown } from "../session/session";
import { SettingsState } from "../settings/state";
import { Player } from "./player";
import { Seeds } from "./seeds";

/** A pin's agents. One seed is only ever compared with one seed, and a median with a median. */
interface PinnedTallies {
  /** None if the race on show had not ended. */
  watched: Tally[];
  /** None if there was one seed. */
  medians: Tally[];
}

/** The race on show and, if the settings ask for them, many seeds. Those then give the result. */
export class AgentSession extends Session<AgentSettings> {
  readonly input = undefined;
  readonly player = new Player(this.settings);
  readonly seeds = new Seeds(this.settings);

  readonly shown = computed((): Shown | undefined => {
    const report = this.player.summary.value?.report;
    const link = this.player.isOld.value ? this.player.shownLink.value : this.settings.link.value;
    return report && { report, link };
  });
  readonly result = computed(() =>
    this.seeds.wanted.value ? this.seeds.final.value?.report : this.player.result.value,
  );
  /** The one that the result and the claims come from. */
  readonly summary = computed(
    () => (this.seeds.wanted.value ? this.seeds : this.player).summary.value,
  );
  readonly pinnedTallies = signal<PinnedTallies>({ watched: [], medians: [] });

  /** The seeds' work while there is any, and else the race's. */
  private readonly foremost = computed(() =>
    this.seeds.work.state.value === "done" ? this.player : this.seeds.work,
  );
  readonly work: Work = {
    state: computed(() => this.foremost.value.state.value),
    progress: computed(() => this.foremost.value.progress.value),
    failure: computed(() => this.player.failure.value ?? this.seeds.work.failure.value),
    stop: () => {
      this.seeds.work.stop();
      this.player.stop();
    },
    resume: () => {
      if (this.seeds.work.state.value !== "running") this.seeds.work.resume();
      this.player.resume();
    },
  };

  constructor() {
    super(new SettingsState("agent", "demo"));
  }

  override togglePin(): void {
    super.togglePin();
    const { player, seeds, pinned } = this;
    this.pinnedTallies.value = {
      watched: (pinned.value && player.result.value && player.summary.value?.tallies) || [],
      medians: (pinned.value && seeds.final.value?.tallies) || [],
    };
  }
}

/** The pinned agent to compare one with: the same kind if that was run, and else the first. */
export function counterpartOf(tally: Tally | undefined, pinned: Tally[]): Tally | undefined {
  return pinned.find(({ cell }) => cell === tally?.cell) ?? pinned[0];
}
