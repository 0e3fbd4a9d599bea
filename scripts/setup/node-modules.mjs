/** Installs the npm dependencies. Scripts import those only after calling this. */

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./paths.mjs";
import { run, say } from "./process.mjs";

/** @param {string} path */
function readJson(path) {
  return existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), "utf8")) : null;
}

export function ensureNodeModules() {
  const { packages } = readJson("package-lock.json");
  const names = Object.keys({ ...packages[""].dependencies, ...packages[""].devDependencies });
  const isCurrent = names
    .map((name) => `node_modules/${name}`)
    .every((folder) => readJson(`${folder}/package.json`)?.version === packages[folder].version);
  if (isCurrent) return;
  say("Installing the npm dependencies");
  run("npm", ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}
