import { render } from "preact";
import { App } from "./App";
import { messageOf } from "./compute/errors";
import { loadCore } from "./compute/load";

const root = document.getElementById("app") as HTMLElement;
try {
  await loadCore();
  render(<App />, root);
} catch (error) {
  render(
    <p class="problem" role="alert">
      phiscope could not start: {messageOf(error)}. It needs a browser with WebAssembly SIMD, and to
      be served over HTTP.
    </p>,
    root,
  );
}
