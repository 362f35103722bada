import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import {
  freshSeed,
  type Preset,
  type Resolved,
  type Setting,
  SettingsTable,
} from "../../pkg/phiscope";
import { amend, followVisits, record } from "./address";

export type Changes = Record<string, string | number>;

/** Something that the user should know, and perhaps a button that deals with it. */
export interface Message {
  text: string;
  action?: { label: string; run: () => unknown };
}

/** One experiment's settings, in step with the address. The core parses and checks every value. */
export class SettingsState<Values = unknown> {
  readonly rows: Setting[];
  readonly presets: Preset[];
  /** What an address with no settings stands for, and what Reset goes back to. */
  readonly homeLink: string;
  readonly link: ReadonlySignal<string> = computed(() => this.current.value.link);
  readonly values = computed(() => this.current.value.values as Values & Resolved["values"]);
  /** What was wrong with the last link, change or file. The next one clears it. */
  readonly problems = signal<Message[]>([]);
  /** The setting that the user changed last. */
  readonly touched = signal<string | undefined>(undefined);

  private readonly table: SettingsTable;
  private readonly current: Signal<Resolved>;

  /** Without a `homePreset`, home is the defaults. */
  constructor(
    readonly command: string,
    homePreset?: string,
  ) {
    this.table = new SettingsTable(command);
    ({ rows: this.rows, presets: this.presets } = this.table.describe());
    const home = this.presets.find(({ name }) => name === homePreset);
    this.current = signal(this.table.resolve(`#${command}?${home?.changes ?? ""}`));
    this.homeLink = this.current.peek().link;
    followVisits(command, (link) =>
      this.show(this.table.resolve(link.includes("?") ? link : this.homeLink)),
    );
  }

  row(name: string): Setting {
    return this.rows.find((row) => row.name === name) as Setting;
  }

  /** The setting of this name, if it has left its default and so overrules others. */
  overruling(name: string | null): Setting | undefined {
    return this.rows.find(
      (row) => row.name === name && String(this.values.value[name]) !== row.default,
    );
  }

  /** Gives a setting its default, and forgets the hash of any file that it named. */
  clear({ name, default: usual, pinned_by }: Setting): void {
    this.change({ [name]: usual, ...(pinned_by && { [pinned_by]: "" }) });
  }

  /** The present settings, or those of `link`, with some changed, without taking them on. */
  with(changes: Changes, link = this.link.peek()): Resolved {
    return this.table.resolve(`${link}&${queryOf(changes)}`);
  }

  /** Changes one setting. A value that is refused leaves everything as it was. */
  set(name: string, value: string | number, { atRest = false } = {}): void {
    const next = this.with({ [name]: value });
    batch(() => {
      this.touched.value = name;
      if (refuses(next, name, value)) this.refuse(messagesOf(next));
      else this.take(next, name, { atRest });
    });
  }

  /** Moves a slider to the allowed stop nearest `wanted`. With none that way, it says why. */
  slide({ name, stops }: Setting, wanted: number): void {
    const present = Number(this.values.peek()[name]);
    const allowed = stops
      .filter((stop) => Math.sign(stop - present) === Math.sign(wanted - present))
      .sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))
      .find((stop) => !refuses(this.with({ [name]: stop }), name, stop));
    this.set(name, allowed ?? wanted, { atRest: true });
  }

  change(changes: Changes): void {
    this.take(this.with(changes), Object.keys(changes).join());
  }

  newSeed(): void {
    this.take(this.with({ seed: freshSeed() }), "seed", { atRest: true });
  }

  /** Goes home, but for the settings that are `kept`. */
  reset(kept: Changes = {}): void {
    this.take(this.with(kept, this.homeLink), "reset");
  }

  /** Says why nothing has changed, in place of what was said before. */
  refuse(problems: Message[]): void {
    // The address may hold a refused value, which only the earlier message owned up to.
    if (this.problems.peek().length > 0) amend(this.link.peek());
    this.problems.value = problems;
  }

  private take(next: Resolved, kind: string, { atRest = false } = {}): void {
    record(next.link, kind, { atRest });
    this.show(next);
  }

  private show(next: Resolved): void {
    batch(() => {
      if (next.link !== this.link.peek()) this.current.value = next;
      this.problems.value = messagesOf(next);
    });
  }
}

/** A value may also be taken with a problem: that another setting had to give way to it. */
function refuses({ problems, values }: Resolved, name: string, value: string | number): boolean {
  return problems.length > 0 && String(values[name]) !== String(value);
}

function messagesOf({ problems }: Resolved): Message[] {
  return problems.map((text) => ({ text }));
}

export function queryOf(changes: Changes): string {
  const pairs = Object.entries(changes).map(([name, value]) => [name, String(value)]);
  return new URLSearchParams(pairs).toString();
}

export function changesOf(preset: Preset): Changes {
  return Object.fromEntries(new URLSearchParams(preset.changes));
}
