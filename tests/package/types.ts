// What a user's type checker must accept and refuse. `cargo xtask check-install` compiles it.
import { agent, phi, type Report, reservoir } from "phiscope";

export const report: Report = await phi("a,b", { "phi-measure": "geometric", lag: 2 });
export const unit: string | undefined = report.figures.phi_bits?.unit;
await agent({ cell: "gru", damage: "up" }, { signal: AbortSignal.timeout(10) });
// @ts-expect-error: settings are an object.
await reservoir(512);
// @ts-expect-error: there is no such measure.
await reservoir({ measure: ["happiness"] });
