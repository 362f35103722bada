import { batch, computed, signal } from "@preact/signals";
import type { Report, Study } from "../../pkg/phiscope";
import { download, fetchOk } from "../compute/downloads";
import { messageOf, quoted } from "../compute/errors";
import { amend, followVisits, record } from "../settings/address";
import type { Message } from "../settings/state";

const FORMAT = 1;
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
};

type Result = Study | Report;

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
      this.problems.value = [{ text: `${quoted(file.name)} cannot be shown: ${messageOf(error)}` }];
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
        if (key === this.key.value) this.problems.value = [{ text: messageOf(error), action }];
      }
    }
  }

  private keep(key: string, result: Result): void {
    this.results.value = new Map(this.results.value).set(key, result);
  }
}

async function read(file: Blob): Promise<Result> {
  if (file.size > MAX_BYTES) throw new Error(`it is over ${MAX_BYTES / 1e6} MB.`);
  const result = await new Response(file).json().catch(() => undefined);
  if (typeof result?.format !== "number" || !("claims" in result || "metrics" in result)) {
    throw new Error("it is not a sweep's result.json, nor the JSON result of one run.");
  }
  if (result.format !== FORMAT) {
    throw new Error(`its format is version ${result.format}, and this page reads ${FORMAT}.`);
  }
  return result;
}
