// What a user's type checker must accept and refuse. `cargo xtask check-install` compiles it.
import { phi, type Report, reservoir } from "phiscope";

export const report: Report = await phi("a,b", { "phi-measure": "geometric", lag: 2 });
// @ts-expect-error: there is no such measure.
await reservoir({ measure: ["happiness"] });
