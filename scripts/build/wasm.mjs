/** Builds the Wasm modules, and leaves them where the bundles take them from. */

import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { builds } from "../setup/paths.mjs";
import { compile, configureWasm } from "./cmake.mjs";

export const wasmBinary = join(builds, "module/tracelane.wasm");
export const sqlBinary = join(builds, "module/tracelane-sql.wasm");
export const wasmGlue = join(builds, "module/tracelane.js");

/** @param {{quick?: boolean}} [options] */
export async function buildWasm(options) {
  const folder = compile(await configureWasm(options));
  mkdirSync(join(builds, "module"), { recursive: true });
  copyFileSync(join(folder, "tracelane.wasm"), wasmBinary);
  copyFileSync(join(folder, "tracelane-sql.wasm"), sqlBinary);
  copyFileSync(join(folder, "tracelane.js"), wasmGlue);
}
