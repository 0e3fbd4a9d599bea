/** The parts of the product, in the order in which they are built. */

import { rmSync } from "node:fs";
import { join } from "node:path";
import { ensureNodeModules } from "../setup/node-modules.mjs";
import { dist } from "../setup/paths.mjs";
import { run, say } from "../setup/process.mjs";
import { buildWasm } from "./wasm.mjs";

/** @type {Record<string, (options: {quick?: boolean}) => unknown>} */
export const steps = {
  wasm: buildWasm,
  js: async () => (await import("./bundles.mjs")).buildPackage(),
  site: async () => (await import("./bundles.mjs")).buildSite(),
  report: async () => (await import("./hosted.mjs")).buildReportTemplate(),
  licenses: async () => (await import("./licenses.mjs")).writeLicenses(),
  proxy: async () => (await import("./proxy.mjs")).buildProxy(),
  types() {
    rmSync(join(dist, "types"), { recursive: true, force: true });
    run("node_modules/.bin/tsc", ["--project", "tsconfig.types.json", "--noCheck"]);
  },
};

/**
 * @param {string[]} [names]
 * @param {{quick?: boolean}} [options]
 */
export async function buildProduct(names = Object.keys(steps), options = {}) {
  ensureNodeModules();
  for (const [name, step] of Object.entries(steps)) {
    if (!names.includes(name)) continue;
    say(`Building ${name}`);
    await step(options);
  }
}
