import { RemoteWorker } from "../compute/remote";
import type { AgentApi } from "./agent.worker";

export function agentWorker(): RemoteWorker<AgentApi> {
  return new RemoteWorker(
    () => new Worker(new URL("./agent.worker.ts", import.meta.url), { type: "module" }),
  );
}
