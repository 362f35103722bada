import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { type Preset, type Resolved, type Setting, SettingsTable } from "../../pkg/phiscope";
import { recordInHistory, rememberLink, command as visitedCommand } from "./address";

export type Changes = Record<string, string | number>;

/** One experiment's settings. The core parses and checks every value; a link is the only state. */
export class SettingsState<Values = unknown> {
  readonly rows: Setting[];
  readonly presets: Preset[];
  readonly link: ReadonlySignal<string> = computed(() => this.current.value.link);
  readonly values = computed(() => this.current.value.values as Values & Resolved["values"]);
  /** What was wrong with the last link or change. */
  readonly problems = signal<string[]>([]);
  /** The setting that the user changed last. */
  readonly touched = signal<string | undefined>(undefined);

  private readonly table: SettingsTable;
  private readonly current: Signal<Resolved>;

  constructor(readonly command: string) {
    this.table = new SettingsTable(command);
    ({ rows: this.rows, presets: this.presets } = this.table.describe());
    this.current = signal(this.table.resolve(""));
  }

  row(name: string): Setting {
    return this.rows.find((row) => row.name === name) as Setting;
  }

  /** The present settings with some changed, without taking them on. */
  with(changes: Changes): Resolved {
    const pairs = Object.entries(changes).map(([name, value]) => [name, String(value)]);
    return this.table.resolve(`${this.link.peek()}&${new URLSearchParams(pairs)}`);
  }

  /** Changes one setting. A value that is refused leaves everything as it was. */
  set(name: string, value: string | number): void {
    const next = this.with({ [name]: value });
    batch(() => {
      this.touched.value = name;
      if (next.problems.length > 0 && String(next.values[name]) !== String(value)) {
        this.problems.value = next.problems;
      } else this.take(next);
    });
  }

  change(changes: Changes): void {
    this.take(this.with(changes));
  }

  reset(): void {
    this.take(this.table.resolve(""));
  }

  /** Takes on a link that is already in the address bar. */
  open(link: string): void {
    const resolved = this.table.resolve(link);
    rememberLink(this.command, resolved.link);
    batch(() => {
      this.current.value = resolved;
      this.problems.value = resolved.problems;
    });
  }

  private take(next: Resolved): void {
    this.open(next.link);
    this.problems.value = next.problems;
    recordInHistory(next.link);
  }
}

export function changesOf(preset: Preset): Changes {
  return Object.fromEntries(new URLSearchParams(preset.changes));
}

/** A view's settings, kept in step with the address bar. */
export function useSettings<Values>(command: string): SettingsState<Values> {
  const settings = useMemo(() => {
    const state = new SettingsState<Values>(command);
    state.open(location.hash);
    return state;
  }, [command]);
  useEffect(() => {
    const follow = (): void => {
      if ([command, ""].includes(visitedCommand.peek())) settings.open(location.hash);
    };
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [settings, command]);
  return settings;
}
