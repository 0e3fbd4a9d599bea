/** Runs clang-tidy over C++ sources, and through them over our headers. */

import { execFile } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as cmake from "../build/cmake.mjs";
import { ensurePrograms } from "../setup/debian.mjs";
import { root } from "../setup/paths.mjs";
import { ScriptError } from "../setup/process.mjs";

/**
 * Sources that only Emscripten compiles have no native command, and are left to its warnings.
 * @param {string[]} files
 */
export async function clangTidy(files) {
  ensurePrograms({ "clang-tidy": "clang-tidy" });
  const isProxy = (/** @type {string} */ file) => /^(tests\/)?proxy\//.test(file);
  const trees = [];
  if (!files.every(isProxy)) {
    const tree = cmake.configureNative("native");
    cmake.compile(tree, ["schemas"]);
    trees.push(tree);
  }
  if (files.some(isProxy)) {
    const tree = cmake.configureProxy();
    cmake.compile(tree);
    trees.push(tree);
  }
  const known = cmake.writeCompileCommands(trees);
  const queue = files.filter((file) => known.includes(join(root, file)));

  let failures = 0;
  async function work() {
    for (let file; (file = queue.shift());) {
      const args = ["--quiet", "-p", root, "--extra-arg=-Wno-unknown-warning-option", file];
      await promisify(execFile)("clang-tidy", args, { cwd: root }).catch((error) => {
        console.error(error.stdout || error.message);
        failures++;
      });
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  if (failures > 0) throw new ScriptError(`clang-tidy has findings in ${failures} files`);
}
