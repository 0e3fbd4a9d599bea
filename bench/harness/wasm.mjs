/** Runs the modules of bench/wasm. */

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

/**
 * @template Exports
 * @param {string} stem The module's path, less its extension.
 * @returns {Promise<Exports & {HEAPU8: Uint8Array}>}
 */
export async function instantiate(stem) {
  const { default: create } = await import(pathToFileURL(`${stem}.mjs`).href);
  const module = new WebAssembly.Module(readFileSync(`${stem}.wasm`));
  /** @type {import("../../wasm/module.js").ModuleOptions} */
  const options = {
    instantiateWasm(imports, receive) {
      void WebAssembly.instantiate(module, imports).then((instance) => receive(instance, module));
      return {};
    },
  };
  return create(options);
}
