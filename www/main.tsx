import { render } from "preact";
import init from "../pkg/phiscope";
import { App } from "./App";
import { DownloadError, messageOf } from "./compute/errors";
import { coreWasm, textLab } from "./compute/workers";
import { command } from "./settings/address";
import { Breakdown } from "./ui/Messages";

if (command.peek() === "reservoir") textLab.prepare();

const root = document.getElementById("app") as HTMLElement;
const page = await coreWasm()
  .then((wasm) => init({ module_or_path: wasm }))
  .then(
    () => <App />,
    (error: unknown) => <Breakdown text={whyNotStarted(error)} />,
  );
root.replaceChildren();
render(page, root);

function whyNotStarted(error: unknown): string {
  if (error instanceof DownloadError) return error.message;
  return `phiscope could not start: ${messageOf(error)}. It needs a browser with WebAssembly SIMD.`;
}
