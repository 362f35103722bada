// The npm package by its public name: in the checkout, and wherever `cargo xtask check-install` puts it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import test from "node:test";
import { agent, phi, reservoir } from "phiscope";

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
  const noise = (row) => (Math.sin(row * row) * 1e4) % 1;
  const rows = Array.from(
    { length: 500 },
    (_, i) => `${noise(i + 1)},${noise(i) + noise(i + 900)}`,
  );
  const { metrics } = await phi(`a,b\n${rows.join("\n")}`);
  assert.deepEqual(metrics.partition, [["a"], ["b"]]);
  assert.ok(Math.abs(metrics.phi_bits - 0.5) < 0.1);
});

test("agents train", async () => {
  const report = await agent({ cell: "mlp", episodes: 3, seeds: 2 });
  assert.equal(report.series.return.length, 3);
});

test("bad input is refused by name", async () => {
  await assert.rejects(reservoir({ units: 2e6 }), /units must be/);
  await assert.rejects(reservoir({ corpus: "text8" }), /not here/);
  await assert.rejects(phi("a,b\n1,2\n3,x\n"), /row 3, column 2/);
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
