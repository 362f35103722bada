/** Compiles a wasm as it arrives, even from a server that does not know its media type. */
export async function compile(url: string): Promise<WebAssembly.Module> {
  const { ok, status, body } = await fetch(url);
  if (!ok) throw new Error(`its wasm could not be loaded, with status ${status}`);
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(body, { headers }));
}
