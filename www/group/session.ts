import { batch, computed, signal } from "@preact/signals";
import type { GroupMeasurement, GroupSettings } from "../../pkg/later";
import { messageOf, quoted } from "../compute/errors";
import { workerCount } from "../compute/remote";
import { laterWorker } from "../compute/workers";
import { TABLES } from "../data/tables";
import { keep, type OwnFile, ownFile } from "../session/input";
import { Job } from "../session/job";
import { lasting } from "../session/lasting";
import { Session, type Shown } from "../session/session";
import { type Changes, type Message, SettingsState } from "../settings/state";

/** A message names so many files. */
const NAMED_FILES = 3;

/** A file that the settings name. It has no blob if it is simulated, or is not here. */
interface Listed {
  name: string;
  key: string;
  blob?: Blob | undefined;
}

export const theGroup = lasting(() => new GroupSession());

/** Measures each subject of a group on a worker of its own, and then compares them. */
export class GroupSession extends Session<GroupSettings> {
  readonly input = undefined;
  readonly work = new Job(
    (signal) => this.measure(signal),
    () => this.discard(),
  );
  readonly shown = signal<(Shown & GroupMeasurement) | undefined>(undefined);
  readonly result = computed(() => (this.isOld.value ? undefined : this.shown.value?.report));
  readonly listed = computed((): Listed[] => {
    const { data, "data-hash": hashes } = this.settings.values.value;
    const keys = hashes.split(",");
    return data
      .split("\n")
      .filter(Boolean)
      .map((name, place) => {
        const key = keys[place] ?? "";
        return { name, key, blob: TABLES.files.value.find((own) => own.key === key)?.blob };
      });
  });
  /** How many files are being checked. */
  readonly opening = signal(0);

  /** The names of those that the link was made with, and that have not been opened here. */
  private readonly awaited = computed(() => {
    const isBuiltIn = ({ name, key }: Listed): boolean =>
      key === "" && TABLES.builtIns.some((own) => own.name === name);
    return this.listed.value.filter((file) => !file.blob && !isBuiltIn(file));
  });
  private readonly awaitedCount = computed(() => this.awaited.value.length);
  private readonly worker = laterWorker("group");
  private readonly workers = [this.worker];
  /** By the subject's place, so that a run that was stopped goes on where it was. */
  private measured = { link: "", members: new Map<number, Uint8Array>(), seconds: 0 };

  constructor() {
    super(new SettingsState("group", "simulated"));
    while (this.workers.length < workerCount()) this.workers.push(laterWorker("group"));
    this.work.follow(this.settings.link, this.awaitedCount);
  }

  /**
   * Adds files to the group, each in place of any of its name. With `afresh`, they are the whole
   * group. Files that a link is waiting for just take their places in it.
   */
  async open(files: File[], { afresh = false } = {}): Promise<void> {
    const [opened, refusals]: [OwnFile[], Message[]] = [[], []];
    this.opening.value += files.length;
    for (const file of files) {
      await ownFile(TABLES, file.name, file).then(
        (own) => opened.push(own),
        (error) =>
          refusals.push({ text: `${quoted(file.name)} cannot be used: ${messageOf(error)}` }),
      );
      this.opening.value -= 1;
    }
    batch(() => {
      const isAwaited = opened.some(({ key }) => this.awaited.value.some((own) => own.key === key));
      const before = afresh ? [] : this.listed.value.filter(({ blob }) => blob);
      for (const file of opened) keep(TABLES, file);
      if (opened.length > 0 && (afresh || !isAwaited)) {
        const byName = new Map([...before, ...opened].map((file) => [file.name, file]));
        this.list(
          [...byName.values()].sort((a, b) =>
            a.name.localeCompare(b.name, "en", { numeric: true }),
          ),
        );
      }
      if (refusals.length > 0) this.settings.refuse(refusals);
    });
  }

  /** Without its last file, the group is the simulated one again. */
  remove(place: number): void {
    const others = this.listed.value.toSpliced(place, 1);
    if (others.length > 0) this.list(others);
    else this.settings.reset();
  }

  override rowsAsCsv(): string | undefined {
    return this.shown.value?.csv;
  }

  protected override keptFiles(): Changes {
    return this.awaitedCount.value > 0 ? {} : naming(this.listed.value);
  }

  private list(files: Listed[]): void {
    this.settings.change(naming(files));
  }

  private async measure(signal: AbortSignal): Promise<void> {
    if (this.awaitedCount.value > 0) throw new Error(request(this.awaited.value));
    if (this.result.value) return;
    const [link, files, start] = [this.settings.link.value, this.listed.value, performance.now()];
    if (this.measured.link !== link) this.measured = { link, members: new Map(), seconds: 0 };
    const { measured } = this;
    const { members, seconds: earlier } = measured;
    const subjects = await this.worker.call((api) => api.subjects(link));

    // Each worker takes the next subject that is left.
    const left = [...subjects.entries()].filter(([subject]) => !members.has(subject));
    const measureSome = async (worker: typeof this.worker): Promise<void> => {
      for (let next = left.shift(); next; next = left.shift()) {
        const [subject, places] = next;
        const blobs = places.map((place) => files[place]?.blob);
        members.set(subject, await worker.run(signal, (api) => api.measure(link, places, blobs)));
        measured.seconds = earlier + (performance.now() - start) / 1000;
        this.work.progress.value = members.size / subjects.length;
      }
    };
    await Promise.all(this.workers.map(measureSome));
    const inOrder = subjects.map((_, subject) => members.get(subject) as Uint8Array);
    const { report, csv } = await this.worker.run(signal, (api) => api.compare(link, inOrder));
    this.shown.value = { report: { ...report, seconds: measured.seconds }, csv, link };
    for (const worker of this.workers) worker.release();
  }

  private discard(): void {
    this.shown.value = undefined;
  }
}

function naming(files: Listed[]): Changes {
  const keys = files.map(({ key }) => key);
  return {
    data: files.map(({ name }) => name).join("\n"),
    "data-hash": keys.some(Boolean) ? keys.join(",") : "",
  };
}

function request(files: Listed[]): string {
  const named = files.slice(0, NAMED_FILES).map(({ name }) => quoted(name));
  const more = files.length > NAMED_FILES ? ` and ${files.length - NAMED_FILES} more` : "";
  return `A link never carries data, so these files are not here: ${named.join(", ")}${more}. Drop them on this page.`;
}
