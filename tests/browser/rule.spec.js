// The rule: the address, the controls, the input and the figures describe the same run, or the
// page says plainly that they do not. A seeded walk checks it after each step, against the command
// line. `FUZZ=10` takes a walk ten times as long, from another seed.
import { basename } from "node:path";
import { novel, randomStream, recording, saved } from "./files.js";
import {
  button,
  choose,
  expect,
  field,
  phiscope,
  result,
  slider,
  tab,
  test,
  type,
} from "./support.js";

const FUZZ = Number(process.env.FUZZ ?? 1);
const STEPS = 160 * FUZZ;

/** For each view: its tab, a small link, and values to give its settings. Some are refused. */
const VIEWS = {
  reservoir: {
    tab: "Reservoir",
    link: "#reservoir?units=16&train-chars=5000&valid-chars=5000&test-chars=0",
    edits: { units: [16, 24, 32, "many"], blocks: [1, 2, 7], rho: [0.5, 0.9, -1] },
    input: "corpus",
    builtIn: /^sample$/,
    tolerance: 0.02,
  },
  forecast: {
    tab: "Reservoir",
    link: "#forecast?units=16&steps=1500&lambda=0.0001&measure=forecast",
    edits: { units: [16, 24, "many"], rho: [0.5, 0.9, -1] },
    builtIn: /^lorenz$/,
    tolerance: 1e-4,
  },
  phi: {
    tab: "Your data",
    link: "#phi?samples=500",
    edits: { lag: [1, 2, 3, 0] },
    input: "data",
    builtIn: /^pair$/,
    tolerance: 1e-6,
  },
  scoreboard: {
    tab: "Scoreboard",
    link: "#scoreboard?units=128&steps=2&epochs=1&train-chars=2000&valid-chars=500&test-chars=0",
    edits: { units: [128, 160, 5], steps: [2, 3] },
    input: "corpus",
    builtIn: /^sample$/,
    tolerance: 0.002,
  },
  iit: {
    tab: "Network",
    link: "#iit?slope=4",
    edits: { slope: [2, 3, 4, -1] },
    builtIn: /^$/,
    tolerance: 1e-9,
  },
  // The command line agrees with an agent only statistically, so it is held to its own download.
  agent: {
    tab: "Agent",
    link: "#agent?layers=1&hidden=4&meta=2&window=8&rank=1&episodes=1",
    edits: { window: [8, 12, 1], rank: [1, 2] },
  },
};

/** Two of each kind have one name. Each has the start of its hash as its key. */
function makeFiles() {
  const texts = ["a.txt", "a.txt", "b.txt"].map((name, at) => saved(name, novel(60_000, 1e5 * at)));
  const tables = [recording(1), recording(2), recording(3, { name: "other.csv" })];
  const keyed = (path, hash) => ({ path, key: hash.slice(0, 16) });
  return {
    corpus: texts.map((path) => keyed(path, phiscope("ngram", "--corpus", path).corpus.hash)),
    data: tables.map((path) => keyed(path, phiscope("phi", path).settings["data-hash"])),
  };
}

/** Runs in the page: all that the user sees at the next frame. */
async function look() {
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  const boxes = document.querySelectorAll("[data-setting] > :is(input:not([type]), select)");
  const menu = document.querySelector(".input select");
  return {
    address: location.hash,
    tab: document.querySelector(".masthead [aria-current]").textContent,
    controls: Object.fromEntries(
      [...boxes].map((box) => [box.parentNode.dataset.setting, box.value]),
    ),
    input: menu && { value: menu.value, label: menu.selectedOptions[0].textContent },
    figure: { ...document.querySelector("[data-metric]")?.dataset },
    isFaded: document.querySelector(".results[data-old]") !== null,
    alert: document.querySelector("[role=alert]")?.textContent ?? "",
  };
}

class Walk {
  /** The keys of the files that the page has taken since it was loaded. */
  atHand = new Set();
  natives = new Map();
  /** What the walk has met, to show that it was not idle. */
  met = new Set();

  constructor(page, seed) {
    Object.assign(this, { page, random: randomStream(seed * 1_000_003), files: makeFiles() });
  }

  pick(options) {
    return options[Math.floor(this.random() * options.length)];
  }

  get command() {
    return /#(\w+)/.exec(this.page.url())[1];
  }

  get view() {
    return VIEWS[this.command];
  }

  steps = {
    type: async () => {
      const [setting, values] = this.pick(Object.entries(this.view.edits));
      await type(this.page, setting, this.pick(values));
    },
    slide: () => slider(this.page, this.pick(Object.keys(this.view.edits))).press("ArrowLeft"),
    back: () => this.travel("Back"),
    forward: () => this.travel("Forward"),
    reload: async () => {
      this.atHand.clear();
      await this.page.reload();
    },
    switchView: async () => {
      const { tab: name, link } = this.pick(Object.values(VIEWS));
      // A view that has not been opened since the last reload would open at its full size.
      const href = await tab(this.page, name).getAttribute("href");
      await (href.includes("?") ? tab(this.page, name).click() : this.page.goto(link));
    },
    openFile: async () => {
      if (!this.view.input) return;
      const { path, key } = this.pick(this.files[this.view.input]);
      const awaited = this.named(new URL(this.page.url()).hash).key;
      await choose(this.page, path);
      if (awaited && awaited !== key && !this.atHand.has(awaited)) {
        await expect(button(this.page, "Use it anyway")).toBeVisible();
        if (this.random() < 0.5) return;
        await button(this.page, "Use it anyway").click();
      }
      this.atHand.add(key);
    },
    chooseInput: async () => {
      if (!this.view.input) return;
      const builtIn = this.view.input === "data" ? "pair" : "sample";
      const keys = this.files[this.view.input].map(({ key }) => key);
      const choice = this.pick([builtIn, ...keys.filter((key) => this.atHand.has(key))]);
      await this.page.locator(".input select").selectOption(choice);
    },
    // The other views are slow at their full size.
    reset: () => this.command === "phi" && button(this.page, "Reset").click(),
    stop: () => this.page.locator(".toolbar .stop").evaluate((stop) => stop.click()),
  };

  async travel(way) {
    if (await this.page.evaluate(`navigation.canGo${way}`)) await this.page[`go${way}`]();
  }

  /** The file that a link names, if any. */
  named(link) {
    const key = new URLSearchParams(link.split("?")[1]).get(`${this.view.input}-hash`);
    return this.files[this.view.input]?.find((file) => file.key === key) ?? {};
  }

  native(link) {
    const { path } = this.named(link);
    const query = path ? `&${new URLSearchParams({ [this.view.input]: path })}` : "";
    if (!this.natives.has(link)) this.natives.set(link, phiscope("run", link + query));
    return this.natives.get(link);
  }

  /** Checks what is on screen now, and tells whether a result can be waited for. */
  async check() {
    await field(this.page, Object.keys(this.view.edits)[0]).waitFor();
    const seen = await this.page.evaluate(look);
    expect(seen.tab).toBe(this.view.tab);
    const { path, key } = this.named(seen.address);
    if (key && !this.atHand.has(key)) {
      expect(seen.alert).toMatch(/not here/);
      expect([seen.input.label, seen.figure]).toEqual([`${basename(path)} (not here)`, {}]);
      this.met.add("a missing file");
      return false;
    }
    if (seen.input) {
      expect(seen.input.value).toMatch(key ?? this.view.builtIn);
      expect(seen.input.label).toContain(path ? basename(path) : "");
    }

    const { settings, metrics } = this.native(seen.address);
    for (const [name, value] of Object.entries(seen.controls)) {
      expect(value, name).toBe(String(settings[name]));
    }
    const { metric, value, caveat } = seen.figure;
    expect(seen.isFaded && metric !== undefined).toBe(caveat === "old");
    if (caveat === "old") this.met.add("an old figure");
    if (value && !caveat && this.view.tolerance) {
      expect(Math.abs(value - metrics[metric]), metric).toBeLessThan(this.view.tolerance);
      this.met.add("a final figure");
    }
    return true;
  }

  /** Waits for the result, which must be the address's and the screen's. */
  async checkResult() {
    await this.page.locator(".toolbar .stop").evaluate((stop) => {
      if (stop.textContent === "Continue") stop.click();
    });
    const { settings, metrics } = await result(this.page);
    const { address, figure } = await this.page.evaluate(look);
    const { path } = this.named(address);
    const name = path && { [this.view.input]: basename(path) };
    expect(settings).toEqual({ ...this.native(address).settings, ...name });
    expect(figure).toEqual({ metric: figure.metric, value: String(metrics[figure.metric]) });
    await this.check();
  }
}

/** Runs in the page. While `holdWorkers(true)` lasts no worker hears anything, as if all were slow. */
function allowHolding() {
  const { postMessage } = Worker.prototype;
  let held;
  Worker.prototype.postMessage = function (...message) {
    const post = () => postMessage.apply(this, message);
    if (held) held.push(post);
    else post();
  };
  window.holdWorkers = (holds) => {
    for (const post of held ?? []) post();
    held = holds ? [] : undefined;
  };
}

test("the page describes one run at every step of a random walk", async ({ page }) => {
  test.setTimeout(test.info().timeout * FUZZ);
  await page.addInitScript(allowHolding);
  const walk = new Walk(page, FUZZ);
  const names = [...Object.keys(walk.steps), "type", "back", "openFile", "switchView"];
  await page.goto(VIEWS.reservoir.link);
  await walk.check();
  for (let step = 1; step <= STEPS; step++) {
    const name = walk.pick(names);
    await test.step(`${step}: ${name} in ${walk.command}`, async () => {
      // It takes a worker to open a file.
      await page.evaluate(`holdWorkers(${name !== "openFile"})`);
      await walk.steps[name]();
      // Two quick changes of one setting are a drag, whose end reaches the address when it rests or
      // at the next click.
      await page.locator("body").dispatchEvent("click");
      const canRun = await walk.check();
      await page.evaluate("holdWorkers(false)");
      if (walk.random() < 0.5 && canRun) await walk.checkResult();
    });
  }
  expect([...walk.met].sort()).toEqual(["a final figure", "a missing file", "an old figure"]);
});
