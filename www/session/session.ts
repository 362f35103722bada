import { computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Report, Resolved } from "../../pkg/phiscope";
import { type Changes, queryOf, type SettingsState } from "../settings/state";
import type { Input } from "./input";
import type { Work } from "./job";

/** A report, and the link whose figures it has. */
export interface Shown {
  report: Report;
  link: string;
  isEstimate?: boolean;
}

/** A run that is kept to compare others with. */
export interface Pin {
  report: Report;
  values: Resolved["values"];
}

/** The session of each view that has been opened, by its command. */
export const sessions = signal<Record<string, Session>>({});

/**
 * All that a view knows. It is made when the view first opens and lasts as long as the tab, so
 * its work goes on, and its results wait, while the user is in another view.
 */
export abstract class Session<Values = unknown> {
  abstract readonly work: Work;
  /** The text or table, if the experiment reads one. */
  abstract readonly input: Input | undefined;
  /** What is on screen. It may be unfinished, or belong to earlier settings. */
  abstract readonly shown: ReadonlySignal<Shown | undefined>;
  /** The final result of the present settings, once there is one. */
  abstract readonly result: ReadonlySignal<Report | undefined>;

  readonly pinned = signal<Pin | undefined>(undefined);
  /** Whether the figures on screen belong to other settings or another input than the present. */
  readonly isOld = computed(() => {
    const shown = this.shown.value;
    return shown !== undefined && shown.link !== this.settings.link.value;
  });
  /** Why the figures on screen are not the result, in a word. */
  readonly caveat = computed(() => {
    if (this.isOld.value) return "old";
    return this.shown.value?.isEstimate ? "estimate" : undefined;
  });

  constructor(readonly settings: SettingsState<Values>) {
    sessions.value = { ...sessions.peek(), [settings.command]: this };
  }

  /** Every file that the run reads. A view with more than its `input` adds them here. */
  get inputs(): Input[] {
    return this.input ? [this.input] : [];
  }

  /** Those that the link names, and that are not here. */
  get missing(): Input[] {
    return this.inputs.filter(({ isMissing }) => isMissing.value);
  }

  /** A link to other settings, on these same files. */
  linkTo(changes: Changes): string {
    return `#${this.settings.command}?${queryOf({ ...changes, ...this.keptFiles() })}`;
  }

  /** Pins the result, or lets go of the one that is pinned. */
  togglePin(): void {
    const report = this.pinned.value ? undefined : this.resultWithCurves();
    this.pinned.value = report && { report, values: this.settings.values.value };
  }

  reset(): void {
    this.settings.reset(this.keptFiles());
  }

  /** What a download holds: the result, its curves, and the pinned run. */
  exported(): (Report & { pinned?: Report }) | undefined {
    const [report, pinned] = [this.resultWithCurves(), this.pinned.value?.report];
    return report && pinned ? { ...report, pinned } : report;
  }

  /** The result as CSV, where the experiment has rows of its own. */
  rowsAsCsv(): string | undefined {
    return undefined;
  }

  /**
   * Whether figures that arrive now should go on screen. They may be of a run that was let finish
   * after the settings changed, and must not displace the result, a failure or a request for a file.
   */
  protected lacksFigures(): boolean {
    return !this.result.value && !this.work.failure.value && this.missing.length === 0;
  }

  /** A view whose curves come from further runs adds them here. */
  protected resultWithCurves(): Report | undefined {
    return this.result.value;
  }

  protected keptFiles(): Changes {
    return Object.assign({}, ...this.inputs.map(({ kept }) => kept.value));
  }
}
