/** Ruff and mypy, from conda-forge. Their settings are in pyproject.toml. */

import { join } from "node:path";
import { ensureCondaEnvironment } from "../setup/conda.mjs";
import { builds } from "../setup/paths.mjs";
import { run } from "../setup/process.mjs";

/** These are older than the checks. */
const UNCHECKED = new Set([
  "bench/contenders/tensorflow_converter.py",
  "bench/generate/record_jax.py",
  "tests/capture/targets/jax_target.py",
  "tests/capture/targets/tf_target.py",
  "tests/export/convert.py",
]);

/** @param {string} file */
export const isCheckedPython = (file) => /\.pyi?$/.test(file) && !UNCHECKED.has(file);

/** @type {(program: "ruff" | "mypy", args: string[]) => void} */
function runChecker(program, args) {
  const prefix = ensureCondaEnvironment("python-checks", [
    "ruff=0.16",
    "mypy=2.3",
    "pandas-stubs",
    "anywidget",
    "werkzeug",
  ]);
  run(join(prefix, "bin", program), args);
}

/** @param {string[]} files */
export function checkWithRuff(files) {
  runChecker("ruff", ["check", "--no-cache", "--quiet", ...files]);
  runChecker("ruff", ["format", "--no-cache", "--quiet", "--diff", ...files]);
}

/** @param {string[]} files */
export function formatWithRuff(files) {
  runChecker("ruff", ["format", "--no-cache", "--quiet", ...files]);
}

/** @param {string[]} files */
export function checkWithMypy(files) {
  runChecker("mypy", ["--cache-dir", join(builds, "mypy"), "--no-error-summary", ...files]);
}
