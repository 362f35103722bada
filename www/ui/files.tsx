import { createRef, type JSX } from "preact";
import { useEffect } from "preact/hooks";

const chooser = createRef<HTMLInputElement>();

type Open = (file: File) => unknown;
let asker: Open | undefined;

/** Asks the user for a file. Without `open`, it goes to the view's `FileIntake`. */
export function chooseFile(open?: Open): void {
  asker = open;
  chooser.current?.click();
}

/** Takes the file that the user chooses, or drops anywhere on the page. A view has one. */
export function FileIntake(props: { accept?: string; open: Open }): JSX.Element {
  useEffect(() => {
    const listening = new AbortController();
    const drop = (event: DragEvent): void => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      props.open(file);
    };
    addEventListener("dragover", (event) => event.preventDefault(), { signal: listening.signal });
    addEventListener("drop", drop, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return (
    <input
      ref={chooser}
      type="file"
      accept={props.accept}
      hidden
      onChange={({ currentTarget }) => {
        const file = currentTarget.files?.[0];
        if (file) (asker ?? props.open)(file);
        asker = undefined;
        // Choosing the same file again, once it is mended, must count as a change.
        currentTarget.value = "";
      }}
    />
  );
}
