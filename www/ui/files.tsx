import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

type Open = (file: File) => unknown;

export function FileButton(props: { label: string; accept?: string; open: Open }): JSX.Element {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => chooser.current?.click()}>
        {props.label}
      </button>
      <input
        ref={chooser}
        type="file"
        accept={props.accept}
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          if (file) props.open(file);
          // Choosing the same file again, once it is mended, must count as a change.
          currentTarget.value = "";
        }}
      />
    </>
  );
}

/** Takes a file that is dropped anywhere on the page, in place of the browser. */
export function useDroppedFile(open: Open): void {
  useEffect(() => {
    const listening = new AbortController();
    const drop = (event: DragEvent): void => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      open(file);
    };
    addEventListener("dragover", (event) => event.preventDefault(), { signal: listening.signal });
    addEventListener("drop", drop, { signal: listening.signal });
    return () => listening.abort();
  }, []);
}
