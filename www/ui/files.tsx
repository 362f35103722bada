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

interface Props {
  accept?: string;
  /** Without it, one file is taken as several would be. */
  open?: Open | undefined;
  /** Without it, only the first of several files is taken. */
  openAll?: ((files: File[]) => unknown) | undefined;
}

/** Takes the files that the user chooses, or drops anywhere on the page. A view has one. */
export function FileIntake({ accept, open, openAll }: Props): JSX.Element {
  const take = (files: File[], one = open): void => {
    const [first] = files;
    if (!first) return;
    if (one && (files.length === 1 || !openAll)) one(first);
    else openAll?.(files);
  };
  useEffect(() => {
    const listening = new AbortController();
    const drop = (event: DragEvent): void => {
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length > 0) event.preventDefault();
      take(files);
    };
    addEventListener("dragover", (event) => event.preventDefault(), { signal: listening.signal });
    addEventListener("drop", drop, { signal: listening.signal });
    return () => listening.abort();
  }, []);
  return (
    <input
      ref={chooser}
      type="file"
      accept={accept}
      multiple={openAll !== undefined}
      hidden
      onChange={({ currentTarget }) => {
        take([...(currentTarget.files ?? [])], asker);
        asker = undefined;
        // Choosing the same file again, once it is mended, must count as a change.
        currentTarget.value = "";
      }}
    />
  );
}
