/** Compiles each module once per location. Each worker instantiates the compiled module. */

import type { Assets } from "./api.js";
import { messageOf, TracelaneError } from "./errors.js";
import { platform } from "./platform.browser.js";
import type { WasmAsset } from "./platform.js";

const fileNames = { wasm: "tracelane.wasm", sqlWasm: "tracelane-sql.wasm" };
const compiled = new Map<string, Promise<WebAssembly.Module>>();

async function compile(wasm: Assets["wasm"], asset: WasmAsset): Promise<WebAssembly.Module> {
  if (wasm === undefined || typeof wasm === "string" || wasm instanceof URL) {
    const key = `${asset} ${wasm?.toString() ?? ""}`;
    const module = compiled.get(key) ?? platform.compileWasm(wasm ?? platform.ownWasm(asset));
    compiled.set(key, module);
    module.catch(() => compiled.delete(key));
    return module;
  }
  return wasm instanceof WebAssembly.Module ? wasm : WebAssembly.compile(wasm);
}

export function wasmModule(
  wasm: Assets["wasm"],
  asset: WasmAsset = "wasm",
): Promise<WebAssembly.Module> {
  return compile(wasm, asset).catch((cause: unknown) => {
    const advice = `If ${fileNames[asset]} is served from elsewhere, say where with the option assets.${asset}.`;
    const message = `The engine did not load (${messageOf(cause)}). ${advice}`;
    throw new TracelaneError("engine-unavailable", message, { cause });
  });
}
