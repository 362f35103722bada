import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import { messageOf, quoted } from "../compute/errors";
import type { Inspected } from "../compute/files";
import { Newest } from "../compute/newest";
import type { Changes, SettingsState } from "../settings/state";

/** Enough of a SHA-256 to tell files apart, and short enough for a link. */
const KEY_DIGITS = 16;

/** A file of the user's. It lives in this tab's memory only. */
export interface OwnFile {
  name: string;
  /** Its SHA-256, in hexadecimal. */
  hash: string;
  /** The start of its hash. */
  key: string;
  blob: Blob;
}

export interface BuiltIn {
  name: string;
  label: string;
  about: string;
  /** Its files on the site. With none, the core has it. */
  paths: string[];
}

/** Texts, tables, or a reservoir's weights. */
export interface InputKind {
  noun: string;
  /** The setting that names the input. */
  setting: string;
  builtIns: BuiltIn[];
  /** Whether a link may give the hash of a built-in input, for the core to check. */
  hashesBuiltIns: boolean;
  /** Settings that mean nothing for another file. */
  perFile: string[];
  files: Signal<OwnFile[]>;
  /** Fails if the file cannot be used. */
  inspect(name: string, file: Blob): Promise<Inspected>;
  /** Asks for an input that is not here. */
  request(quotedName: string): string;
}

/** Fails if the file cannot be used. */
export async function ownFile(kind: InputKind, name: string, content: Blob): Promise<OwnFile> {
  const { hash, copy } = await kind.inspect(name, content);
  return { name, hash, key: hash.slice(0, KEY_DIGITS), blob: copy };
}

/** Adds a file to those of its kind, in place of any with the same contents. */
export function keep({ files }: InputKind, file: OwnFile): void {
  const place = files.value.findIndex(({ key }) => key === file.key);
  files.value = place < 0 ? [...files.value, file] : files.value.with(place, file);
}

/** The text or table that a view's settings name, and the ways to turn to another. */
export class Input {
  readonly name = computed(() => String(this.settings.values.value[this.kind.setting]));
  readonly own = computed(() => this.kind.files.value.find(({ key }) => this.wants(key)));
  readonly builtIn = computed(() =>
    this.own.value || (this.hash.value && !this.kind.hashesBuiltIns)
      ? undefined
      : this.kind.builtIns.find(({ name }) => name === this.name.value),
  );
  /** Whether the link was made with a file that has not been opened here. */
  readonly isMissing = computed(() => !this.own.value && !this.builtIn.value);
  /** The settings that keep this input through Reset and a guide's links. */
  readonly kept = computed(() =>
    this.isMissing.value ? {} : this.naming(this.name.value, this.hash.value),
  );
  /** The name of a file that is being checked. */
  readonly opening = signal<string | undefined>(undefined);

  private readonly hash = computed(() => String(this.settings.values.value[this.hashSetting]));
  /** By name, so that a file that is mended and opened again is read as before. */
  private readonly perFile = new Map<string, Changes>();
  private readonly newest = new Newest();

  constructor(
    private readonly settings: SettingsState,
    readonly kind: InputKind,
  ) {
    effect(() => {
      const values = settings.values.value;
      const pairs = kind.perFile.map((name) => [name, String(values[name])]);
      this.perFile.set(this.name.value, Object.fromEntries(pairs));
    });
  }

  /** Turns to an input that is at hand, with the settings that it was last read by. */
  turnTo(name: string, key = ""): void {
    const defaults = this.kind.perFile.map((name) => [name, this.settings.row(name).default]);
    const perFile = this.perFile.get(name) ?? Object.fromEntries(defaults);
    this.settings.change({ ...perFile, ...this.naming(name, key) });
  }

  /** Turns to a file, and tells whether it did. A link that waits for a file takes no other. */
  async open(name: string, content: Blob): Promise<boolean> {
    const signal = this.newest.begin();
    this.opening.value = name;
    try {
      const file = await ownFile(this.kind, name, content);
      return !signal.aborted && this.offer(file);
    } catch (error) {
      const text = `${quoted(name)} cannot be used: ${messageOf(error)}`;
      if (!signal.aborted) this.settings.refuse([{ text }]);
      return false;
    } finally {
      if (!signal.aborted) this.opening.value = undefined;
    }
  }

  private offer(file: OwnFile): boolean {
    if (this.isMissing.value && this.hash.value && !this.wants(file.key)) {
      const text =
        `This ${this.kind.noun}, ${quoted(file.name)}, is not the one that the link was made ` +
        "with: their contents differ. It would give other figures.";
      this.settings.refuse([
        { text, action: { label: "Use it anyway", run: () => this.use(file) } },
      ]);
      return false;
    }
    this.use(file);
    return true;
  }

  private use(file: OwnFile): void {
    const isAwaited = this.isMissing.value;
    batch(() => {
      keep(this.kind, file);
      // The link's settings are meant for it, whatever it is called.
      if (isAwaited) this.settings.change(this.naming(file.name, file.key));
      else this.turnTo(file.name, file.key);
    });
  }

  /** A link may carry more of a hash than a key has, or less. */
  private wants(key: string): boolean {
    return this.hash.value !== "" && key.startsWith(this.hash.value.slice(0, KEY_DIGITS));
  }

  private get hashSetting(): string {
    return this.settings.row(this.kind.setting).pinned_by as string;
  }

  private naming(name: string, hash: string): Changes {
    return { [this.kind.setting]: name, [this.hashSetting]: hash };
  }
}
