import { messageOf } from "./errors.js";

export async function compileFromUrl(url: string | URL): Promise<WebAssembly.Module> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    // Streaming needs the right media type, which not every server sends.
    return await (response.headers.get("content-type") === "application/wasm"
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer()));
  } catch (cause) {
    throw new Error(`${String(url)}: ${messageOf(cause)}`, { cause });
  }
}
