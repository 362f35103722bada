import { batch, computed, signal } from "@preact/signals";
import { download, fetchOk } from "../compute/downloads";
import { messageOf, quoted } from "../compute/errors";
import { reportsWorker } from "../compute/workers";
import { amend, followVisits, record } from "../settings/address";
import { type Message, queryOf } from "../settings/state";

const MAX_BYTES = 100e6;
const RESULTS = import.meta.glob<string>("../../studies/*.json", {
  query: "?url&no-inline",
  import: "default",
  eager: true,
});

/** The committed studies, and the words on their tabs. The first is shown if none is named. */
export const STUDIES = {
  "phi-gains": "Two mechanisms that lower Φ",
  fragmentation: "Cutting into blocks",
  transformer: "The matched transformer",
  riiu: "The RIIU",
  "phi-anatomy": "Past the papers",
  adaptation: "Healing without learning",
  calibration: "Proxies against exact Φ",
};

/** The experiments that have a view. */
const RUNNABLE = ["reservoir", "forecast", "agent", "adapt", "iit", "scoreboard", "phi", "group"];

interface Result {
  /** From the core, which escapes every text in it. */
  html: string;
  /** To the same settings in a view, for a single run. */
  link: string | undefined;
}

/** Which result is on show and which of its claims are open. The address holds both. */
export class PapersSession {
  /** The committed study that the address names, unless it names a file of the user's. */
  readonly study = computed(() => this.query.value.get("study") ?? undefined);
  readonly openClaims = computed(() => this.query.value.getAll("claim"));
  readonly shown = computed(() => this.results.value.get(this.key.value));
  readonly problems = signal<Message[]>([]);

  private readonly query = signal(new URLSearchParams());
  /** The query without its claims. */
  private readonly key = computed(() =>
    String(new URLSearchParams([...this.query.value].filter(([name]) => name !== "claim"))),
  );
  private readonly results = signal<ReadonlyMap<string, Result>>(new Map());

  constructor() {
    followVisits("papers", (link) => {
      const query = new URLSearchParams(link.split("?")[1]);
      if (!query.has("file") && !query.has("study")) query.set("study", "phi-gains");
      this.query.value = query;
      void this.load();
    });
  }

  /** Shows a result of the user's. It stays in this tab, for Back and Forward to find. */
  async open(file: File): Promise<void> {
    try {
      const result = await read(file);
      // Every sweep's result has the same name.
      const query = new URLSearchParams({ file: file.name, opened: String(Date.now()) });
      record(`#papers?${query}`, "file");
      batch(() => {
        this.keep(String(query), result);
        this.query.value = query;
        this.problems.value = [];
      });
    } catch (error) {
      this.problems.value = [{ text: refusal(file.name, error) }];
    }
  }

  setClaim(id: string, isOpen: boolean): void {
    if (this.openClaims.value.includes(id) === isOpen) return;
    const query = new URLSearchParams(this.query.value);
    if (isOpen) query.append("claim", id);
    else query.delete("claim", id);
    this.query.value = query;
    amend(`#papers?${query}`);
  }

  private async load(): Promise<void> {
    const [key, study] = [this.key.value, this.study.value];
    this.problems.value = [];
    if (this.shown.value) return;
    if (study === undefined) {
      const name = quoted(this.query.value.get("file") ?? "");
      this.problems.value = [{ text: `The result ${name} is not here. Open that file.` }];
    } else if (!Object.hasOwn(STUDIES, study)) {
      this.problems.value = [{ text: `No study is named ${quoted(study)}.` }];
    } else {
      const url = RESULTS[`../../studies/${study}.json`] as string;
      try {
        this.keep(
          key,
          await read(await download("the study", async () => (await fetchOk(url)).blob())),
        );
      } catch (error) {
        const action = { label: "Try again", run: () => this.load() };
        if (key === this.key.value) this.problems.value = [{ text: refusal(study, error), action }];
      }
    }
  }

  private keep(key: string, result: Result): void {
    this.results.value = new Map(this.results.value).set(key, result);
  }
}

function refusal(name: string, error: unknown): string {
  return `${quoted(name)} cannot be shown: ${messageOf(error)}`;
}

async function read(file: Blob): Promise<Result> {
  if (file.size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 1e6} MB.`);
  const json = await file.text();
  const html = await reportsWorker.call((api) => api.renderResult(json));
  const { command, settings } = JSON.parse(json);
  const isRunnable = RUNNABLE.includes(command) && settings;
  return { html, link: isRunnable ? `#${command}?${queryOf(settings)}` : undefined };
}
