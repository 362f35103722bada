import { render } from "preact";
import init from "../pkg/phiscope";
import { App } from "./App";
import { DownloadError, messageOf } from "./compute/errors";
import { coreWasm } from "./compute/workers";
import { Breakdown } from "./ui/Messages";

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
