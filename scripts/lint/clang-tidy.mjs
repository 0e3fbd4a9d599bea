/** Runs clang-tidy over batches of C++ sources, and through them over our headers. */

import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { batchesOf } from "../build/batches.mjs";
import * as cmake from "../build/cmake.mjs";
import { ensureTools } from "../setup/tools.mjs";
import { builds, root } from "../setup/paths.mjs";
import { say, ScriptError } from "../setup/process.mjs";

const MOST_BATCH_FILES = 32;

/**
 * The findings, or null for none.
 * @param {{files: string[], kind: string}} batch Its kind is its compiler and flags.
 * @param {string} folder
 */
function check({ files, kind: flags }, folder) {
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
  ensureTools("clang-tidy");
  const sources = commandsFor(files).map(({ file, command }) => ({
    file,
    kind: command.slice(0, command.lastIndexOf(" -o ")),
  }));
  const queue = batchesOf(sources, MOST_BATCH_FILES);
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
