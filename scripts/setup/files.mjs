/** The project's own files. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "./paths.mjs";
import { outputOf, ScriptError } from "./process.mjs";

/**
 * The files under these paths (everything by default) that Git does not ignore.
 * @param {string[]} [paths]
 */
export function projectFiles(paths = []) {
  const options = ["-z", "--cached", "--others", "--exclude-standard"];
  const listing = outputOf("git", ["ls-files", ...options, "--", ...paths]);
  if (listing === null) throw new ScriptError("This needs Git, and paths inside the checkout");
  const files = listing.split("\0").filter((file) => file && existsSync(join(root, file)));
  if (files.length === 0) throw new ScriptError(`No files under ${paths.join(", ")}`);
  return files;
}

/** @param {string} file */
export const isCpp = (file) => /\.(cc|h)$/.test(file);

/** @param {string} file */
export const isScript = (file) => /\.(ts|mjs|js)$/.test(file) && !file.startsWith("tests/fixtures");

/** @param {string} file */
export const isForPrettier = (file) => /\.(ts|mjs|js|json|css|html)$/.test(file);
