import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundle } from "../../scripts/build/bundles.mjs";
import { root } from "./profiles.mjs";
import { tempDir } from "./temp.mjs";

/** Imports a TypeScript module that the package does not export, by its path in the checkout. */
export async function importSource(path) {
  const outdir = tempDir();
  symlinkSync(join(root, "node_modules"), join(outdir, "node_modules"));
  await bundle("node", { module: path }, { outdir, outExtension: { ".js": ".mjs" } });
  return import(pathToFileURL(join(outdir, "module.mjs")).href);
}
