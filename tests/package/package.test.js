// The npm package by its public name: in the checkout, and wherever `cargo xtask check-install` puts it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import test from "node:test";
import { adapt, agent, forecast, group, iit, ngram, phi, reservoir } from "phiscope";

/** A table whose second column follows its first. */
function followers(length) {
  const noise = (row) => (Math.sin(row * row) * 1e4) % 1;
  const rows = Array.from({ length }, (_, i) => `${noise(i + 1)},${noise(i) + noise(i + 900)}`);
  return `a,b\n${rows.join("\n")}`;
}

test("a reservoir's Φ falls with its quadratic gain", async () => {
  const run = (gain) => reservoir({ units: 64, "quadratic-gain": gain, measure: ["phi"] });
  const [plain, mixed] = await Promise.all([run(0), run(2)]);
  assert.ok(plain.metrics.phi_bits > mixed.metrics.phi_bits + 1);
});

test("a reservoir reads the caller's text, and can be stopped", async () => {
  const report = await reservoir({ units: 16 }, { text: "Some words of my own. ".repeat(500) });
  assert.equal(report.corpus.name, "your text");
  await assert.rejects(reservoir({}, { signal: AbortSignal.timeout(20) }), { name: "AbortError" });
});

test("a table in which one column follows the other is integrated", async () => {
  const { metrics, figures } = await phi(followers(500));
  assert.deepEqual(figures.phi_bits.value, { kind: "number", number: metrics.phi_bits });
  assert.deepEqual(metrics.partition, [["a"], ["b"]]);
  assert.ok(Math.abs(metrics.phi_bits - 0.5) < 0.1);
});

test("a group is tables by their names, or a list of them", async () => {
  const [one, two] = [followers(300), followers(400)];
  const named = await group({ one, two });
  const listed = await group([new File([one], "one"), two]);
  assert.deepEqual([named.settings.data, listed.settings.data], ["one\ntwo", "one\ntable 2"]);
  assert.deepEqual(listed.metrics, named.metrics);
  await assert.rejects(group({ pair: one, two }), /a name of its own/);
});

test("an experiment that reads a text takes the caller's", async () => {
  const report = await ngram({ order: 2 }, { text: "Some words of my own. ".repeat(500) });
  assert.equal(report.corpus.name, "your text");
});

test("a signal is forecast, with a built-in wiring or the caller's own", async () => {
  const { metrics } = await forecast({ signal: "narma10", measure: ["forecast"] });
  assert.ok(metrics.test_nrmse < 0.25);
  const ring = Array.from({ length: 20 }, (_, unit) => `${unit},${(unit + 1) % 20},1`).join("\n");
  const own = await forecast({ target: "b" }, { table: followers(2000), weights: ring });
  assert.deepEqual([own.settings.units, own.settings.signal], [20, "your table"]);
  assert.ok(own.metrics.test_nrmse < 0.8 * own.metrics.persistence_nrmse);
});

test("agents train", async () => {
  const report = await agent({ cell: "mlp", episodes: 3, seeds: 2 });
  assert.equal(report.series.return.length, 3);
});

test("a practised agent is examined", async () => {
  const { metrics } = await adapt({ model: "practised", cell: "gru" });
  assert.ok(metrics.repair_steps <= 13);
});

test("a network's exact Φ is the same from its gates as from its table", async () => {
  const gates = await iit({ gates: "A=B; B=A", state: "10" });
  const table = await iit({ state: "10" }, { tpm: "0,0\n0,1\n1,0\n1,1" });
  assert.equal(gates.metrics.system_phi, 2);
  assert.deepEqual(table.metrics, gates.metrics);
});

test("bad input is refused by name", async () => {
  await assert.rejects(reservoir({ units: 2e6 }), /units must be/);
  await assert.rejects(reservoir({ corpus: "text8" }), /not here/);
  await assert.rejects(phi("a,b\n1,2\n3,x\n"), /row 3, column 2/);
});

test("a job that would suit a GPU goes to the CPU, since Node has none", async () => {
  for (const settings of [{ units: 1024 }, { units: 16, backend: "gpu" }]) {
    const report = await reservoir({ measure: ["ridge"], ...settings });
    assert.equal(report.backend, "cpu");
    assert.match(report.notes.find((note) => note.topic === "backend").text, /no GPU adapter/);
  }
});

test("a throwing onProgress rejects its own run and no other", async () => {
  const mine = new Error("mine");
  const onProgress = () => {
    throw mine;
  };
  await assert.rejects(reservoir({ units: 16 }, { onProgress }), mine);
  await assert.rejects(agent({ episodes: 3 }, { onProgress }), mine);
  assert.ok((await reservoir({ units: 16 })).metrics.ridge_valid_bpc < 5);
});

test("each function tells of its progress, and can be stopped by then", async () => {
  for (const run of [
    (options) => reservoir({ units: 512 }, options),
    (options) => agent({ episodes: 100_000 }, options),
    (options) => phi(followers(50_000), {}, options),
  ]) {
    const stop = new AbortController();
    const onProgress = (_, share) => share > 0 && stop.abort();
    await assert.rejects(run({ signal: stop.signal, onProgress }), { name: "AbortError" });
  }
});

test("an argument of the wrong kind is refused, and never ignored", async () => {
  for (const call of [
    () => phi(undefined),
    () => phi([[1, 2]]),
    () => reservoir(512),
    () => reservoir(null),
    () => reservoir({}, { text: 7 }),
    () => reservoir({}, { sigal: AbortSignal.abort() }),
    () => agent("mlp"),
    () => agent({}, { text: "It reads none." }),
    () => group("a,b"),
  ]) {
    await assert.rejects(call(), TypeError, String(call));
  }
});

test("a table gives one result as a string, as bytes, as an ArrayBuffer or as a Blob", async () => {
  const text = followers(200);
  const bytes = new TextEncoder().encode(text);
  const { metrics } = await phi(text);
  for (const table of [bytes, Buffer.from(text), bytes.buffer, new Blob([text])]) {
    assert.deepEqual((await phi(table)).metrics, metrics);
  }
});

test("one command serves the playground", async (context) => {
  // In the checkout, npx would first build the package again.
  const command = existsSync("node_modules/phiscope")
    ? "npx --no -- phiscope"
    : "node pkg/serve.js";
  const server = spawn(`${command} --port 0`, { shell: true, detached: true });
  context.after(() => process.kill(-server.pid));
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  const [address] = /http:\S+/.exec(line);
  const [, script] = /src="(.*?)"/.exec(await (await fetch(address)).text());
  assert.match((await fetch(new URL(script, address))).headers.get("content-type"), /javascript/);
});
