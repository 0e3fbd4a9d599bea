/** Compiles the engine once per location. Each worker instantiates the compiled module. */

import type { Assets } from "./api.js";
import { messageOf, TracelaneError } from "./errors.js";
import { platform } from "./platform.browser.js";

const compiled = new Map<string | undefined, Promise<WebAssembly.Module>>();

async function compile(wasm: Assets["wasm"]): Promise<WebAssembly.Module> {
  if (wasm === undefined || typeof wasm === "string" || wasm instanceof URL) {
    const key = wasm?.toString();
    const module = compiled.get(key) ?? platform.compileWasm(wasm);
    compiled.set(key, module);
    module.catch(() => compiled.delete(key));
    return module;
  }
  return wasm instanceof WebAssembly.Module ? wasm : WebAssembly.compile(wasm);
}

export function wasmModule(wasm: Assets["wasm"]): Promise<WebAssembly.Module> {
  return compile(wasm).catch((cause: unknown) => {
    const advice =
      "If tracelane.wasm is served from elsewhere, say where with the option assets.wasm.";
    const message = `The engine did not load (${messageOf(cause)}). ${advice}`;
    throw new TracelaneError("engine-unavailable", message, { cause });
  });
}
