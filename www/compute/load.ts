import init from "../../pkg/phiscope";
import wasmUrl from "../../pkg/phiscope_bg.wasm?url";
import { compile } from "./compile";
import { shareCore } from "./remote";

/** Compiles the core once. The main thread uses it for settings alone; workers get the same module. */
export async function loadCore(): Promise<void> {
  const module = await compile(wasmUrl);
  shareCore(module);
  await init({ module_or_path: module });
}
