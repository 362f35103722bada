// What a user's type checker must accept and refuse. `cargo xtask check-install` compiles it.
import { agent, group, ngram, phi, type Report, reservoir } from "phiscope";

export const report: Report = await phi("a,b", { "phi-measure": "geometric", lag: 2 });
export const unit: string | undefined = report.figures.phi_bits?.unit;
await agent({ cell: "gru", damage: "up" }, { signal: AbortSignal.timeout(10) });
await group({ "sub-01": "a,b" }, { paired: "rest,task" });
await ngram({ smoothing: "kneser-ney" }, { text: "Some words." });
// @ts-expect-error: an agent reads no text.
await agent({}, { text: "Some words." });
// @ts-expect-error: settings are an object.
await reservoir(512);
// @ts-expect-error: there is no such measure.
await reservoir({ measure: ["happiness"] });
