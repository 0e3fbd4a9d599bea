/** Data flows one way through the folders: a file may use only its own layer and those listed. */

import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { root } from "../setup/paths.mjs";
import { ScriptError } from "../setup/process.mjs";
import { secretViolations } from "./secrets.mjs";

const store = ["core/base", "core/store"];
const model = [...store, "core/tables", "core/query", "core/hlo", "core/dialects", "core/model"];

/** @type {Record<string, string[]>} */
const allowedByLayer = {
  "core/base": [],
  "core/tables": ["core/base"],
  "core/input": ["core/base"],
  "core/store": ["core/base"],
  "core/query": store,
  "core/hlo": ["core/base", "proto"],
  "core/dialects": store,
  "core/import": [...store, "core/input", "core/dialects", "proto"],
  "core/model": [...store, "core/query", "core/hlo", "core/dialects"],
  "core/analysis": model,
  "core/export": [...model, "proto"],
  "core/xprof": [...model, "core/analysis", "core/export"],
  // These are the two ends of core/sql/wire.h, and lie in different Wasm modules.
  "core/sql/source": [...model, "core/analysis", "core/sql/wire.h"],
  "core/sql/sqlite": [
    "core/base",
    "core/tables",
    "core/sql/wire.h",
    "core/sql/query.h",
    "core/input/sqlite_file.h",
  ],
  "core/sql": ["core/base"],
  "core/rpc": ["core"],
  "wasm/sql": ["core/base", "core/sql/query.h", "core/input/sqlite_file.h"],
  wasm: [
    "core/rpc",
    "core/sql/query.h",
    "core/input/random_file.h",
    "core/input/sqlite_file.h",
    "core/import/image/image_pages.h",
  ],
  proxy: ["proto"],
  "js/engine": ["wasm/module.js", "core/import/formats.json"],
  "js/capture": ["js/engine"],
  "js/routes": ["js/engine", "js/capture", "package.json"],
  "js/viewer": ["js/engine", "js/capture"],
  "js/hosted": ["js/engine", "js/viewer"],
  python: ["core/rpc"],
  "js/cli": ["js/engine", "js/capture", "js/routes", "package.json"],
  // These have the package's public names alone.
  demo: ["tracelane"],
  examples: ["tracelane"],
};

/** What must not know its surroundings, by layer. */
const forbiddenLibraries = {
  core: /^<(emscripten|filesystem>|fstream>|unistd\.h>|sys\/|grpc)/,
  "js/viewer": /^node:/,
  demo: /^node:/,
};

const isWithin = (/** @type {string} */ path, /** @type {string} */ folder) =>
  path === folder || path.startsWith(`${folder}/`);

/** @param {string} file */
export const isLayered = (file) =>
  /^(core|wasm|proxy|python|js|demo|examples)\/.*\.(cc|h|ts|m?js)$/.test(file);

/**
 * What a file includes or imports: the project's files from its root, and libraries as written.
 * @param {string} file
 * @param {string} text
 */
function dependenciesOf(file, text) {
  const pattern =
    /^#\s*include (?:"(.+?)"|(<.+?>))|\b(?:from|import)\s*\(?\s*["'`]([^"'`\s]+)["'`]/gm;
  return [...text.matchAll(pattern)].map(([, header, systemHeader, module = ""]) => {
    const name = header ?? systemHeader ?? module;
    const isRelative = name.startsWith(".");
    return {
      name: isRelative ? posix.join(posix.dirname(file), name) : name,
      isOurs: isRelative || header !== undefined || isWithin(name, "tracelane"),
    };
  });
}

/**
 * A sentence for each use that goes against the order.
 * @param {string} file
 * @param {string} text
 */
export function layerViolations(file, text) {
  const layer = Object.keys(allowedByLayer).find((each) => isWithin(file, each));
  if (!layer) return [`${file} is in no layer: add its folder to scripts/lint/layers.mjs`];
  const allowed = [layer, ...(allowedByLayer[layer] ?? [])];
  const forbidden = Object.entries(forbiddenLibraries).find(([each]) => isWithin(file, each))?.[1];
  return dependenciesOf(file, text)
    .filter(({ name, isOurs }) =>
      isOurs ? !allowed.some((each) => isWithin(name, each)) : forbidden?.test(name),
    )
    .map(({ name }) => `${file} uses ${name}, but ${layer} may use only ${allowed.join(", ")}`)
    .concat(secretViolations(file, text));
}

/** @param {string[]} files */
export function checkLayers(files) {
  const found = files.flatMap((file) =>
    layerViolations(file, readFileSync(join(root, file), "utf8")),
  );
  for (const line of found) console.error(line);
  if (found.length > 0) throw new ScriptError("Some files know more than their layer may");
}
