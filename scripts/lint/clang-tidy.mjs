/**
 * Runs clang-tidy over C++ sources, and through them over our headers. Most of its time goes to
 * the standard library's headers, so files are checked many at once, as one translation unit.
 */

import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as cmake from "../build/cmake.mjs";
import { ensurePrograms } from "../setup/debian.mjs";
import { builds, root } from "../setup/paths.mjs";
import { say, ScriptError } from "../setup/process.mjs";

const MOST_BATCH_FILES = 32;

/** @typedef {{files: string[], flags: string, names: Set<string>}} Batch */

/**
 * Roughly, the names that a file keeps to itself. Two files with one such name cannot share a unit.
 * @param {string} file
 */
function privateNames(file) {
  const blocks = readFileSync(file, "utf8").match(/^namespace \{$.*?^\} +\/\/ namespace$/gms) ?? [];
  const declaration =
    /^(?:class|struct|using|enum(?: class)?) (\w+)(?!::)\b|^(?!TEST)[\w[].*?(\w+)(?:\(| =|\{)/gm;
  const text = blocks.join("\n");
  const enumerators =
    text
      .match(/^enum \w+ : \w+ \{[^}]*/gm)
      ?.join()
      .match(/\bk[A-Z]\w+/g) ?? [];
  const declared = [...text.matchAll(declaration)].map(([, type, other]) => String(type ?? other));
  return [...declared, ...enumerators];
}

/** @param {cmake.CompileCommand[]} commands */
function batchesOf(commands) {
  /** @type {Batch[]} */
  const batches = [];
  for (const { file, command } of commands) {
    const flags = command.slice(0, command.lastIndexOf(" -o "));
    const names = privateNames(file);
    const fits = (/** @type {Batch} */ batch) =>
      batch.files.length < MOST_BATCH_FILES &&
      batch.flags === flags &&
      !names.some((name) => batch.names.has(name));
    let batch = batches.find(fits);
    if (!batch) batches.push((batch = { files: [], flags, names: new Set() }));
    batch.files.push(file);
    for (const name of names) batch.names.add(name);
  }
  return batches;
}

/**
 * The findings, or null for none.
 * @param {Batch} batch
 * @param {string} folder
 */
function check({ files, flags }, folder) {
  const unit = join(folder, "unit.cc");
  const commands = [{ directory: folder, file: unit, command: `${flags} -c "${unit}"` }];
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "compile_commands.json"), JSON.stringify(commands));
  writeFileSync(unit, files.map((file) => `#include "${file}"\n`).join(""));
  const args = ["--quiet", `--config-file=${join(root, ".clang-tidy")}`, "-p", folder, unit];
  return promisify(execFile)("clang-tidy", args, { maxBuffer: Infinity }).then(
    () => null,
    (error) => String(error.stdout || error.message),
  );
}

/** @param {string[]} files */
function commandsFor(files) {
  const isProxy = (/** @type {string} */ file) => file.startsWith("proxy/");
  const trees = [];
  if (!files.every(isProxy)) trees.push(cmake.configureNative("native"));
  if (files.some(isProxy)) trees.push(cmake.configureProxy());
  for (const tree of trees) cmake.compile(tree, ["schemas"]);
  const paths = new Set(files.map((file) => join(root, file)));
  return cmake.writeCompileCommands(trees).filter(({ file }) => paths.delete(file));
}

/**
 * Sources that only Emscripten compiles have no native command, and are left to its warnings.
 * @param {string[]} files
 */
export async function clangTidy(files) {
  ensurePrograms({ "clang-tidy": "clang-tidy" });
  const queue = batchesOf(commandsFor(files));
  let hasFindings = false;

  async function work(/** @type {number} */ worker) {
    for (let batch; (batch = queue.shift());) {
      const findings = await check(batch, join(builds, `tidy-${worker}`));
      if (findings === null) continue;
      const clash = /^.*\[clang-diagnostic-error\]/m.exec(findings)?.[0];
      if (clash && batch.files.length > 1) {
        say(`Splitting a batch whose files do not go together: ${clash}`);
        const half = batch.files.splice(0, batch.files.length >> 1);
        queue.push(batch, { ...batch, files: half });
      } else {
        console.error(findings);
        hasFindings = true;
      }
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, (_, worker) => work(worker)));
  if (hasFindings) throw new ScriptError("clang-tidy has findings");
}
