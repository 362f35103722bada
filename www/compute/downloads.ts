import { signal } from "@preact/signals";
import { DownloadError } from "./errors";
import { shared } from "./shared";

/** A download that is quicker than this is not worth a word. */
const SLOW_MS = 400;

/** What the user is being kept waiting for. */
export const slowDownloads = signal<string[]>([]);

/** Says so while `get` is slow, and names `what` if it fails. */
export async function download<T>(what: string, get: () => Promise<T>): Promise<T> {
  const slow = setTimeout(() => {
    slowDownloads.value = [...slowDownloads.value, what];
  }, SLOW_MS);
  try {
    return await get();
  } catch (error) {
    // It arrived, and this browser cannot run it.
    if (error instanceof WebAssembly.CompileError) throw error;
    throw new DownloadError(what, error);
  } finally {
    clearTimeout(slow);
    slowDownloads.value = slowDownloads.peek().filter((other) => other !== what);
  }
}

/** As `fetch`, but a status such as 404 is a failure too. */
export async function fetchOk(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} has status ${response.status}.`);
  return response;
}

/** A wasm that is downloaded and compiled once, when it is first asked for. */
export function wasmAt(url: string, what: string): () => Promise<WebAssembly.Module> {
  // The server may not know the media type, without which nothing compiles as it arrives.
  const headers = { "Content-Type": "application/wasm" };
  const compile = async (): Promise<WebAssembly.Module> =>
    WebAssembly.compileStreaming(new Response((await fetchOk(url)).body, { headers }));
  return shared(() => download(what, compile));
}
