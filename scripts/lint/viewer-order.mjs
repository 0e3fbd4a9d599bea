/** The viewer's folders stand in one order, and a file may import only from its own and earlier ones. */

import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { root } from "../setup/paths.mjs";
import { ScriptError } from "../setup/process.mjs";

const VIEWER = "js/viewer";
/** The last is the viewer's own folder, which holds the element. */
const ORDER = ["state", "ui", "drawer", "timeline", "common", "pages", "dialogs", "shell", "."];

/** @param {string} file */
export const isInViewer = (file) => file.startsWith(`${VIEWER}/`) && /\.[jt]s$/.test(file);

/** @param {string} file */
function folderOf(file) {
  return posix.dirname(posix.relative(VIEWER, file)).split("/")[0] ?? ".";
}

/**
 * A sentence for each import that goes against the order. Imports of types count too.
 * @param {string} file
 * @param {string} text
 */
export function orderViolations(file, text) {
  const place = ORDER.indexOf(folderOf(file));
  if (place < 0) return [`${file} has no place: add its folder to scripts/lint/viewer-order.mjs`];
  return [...text.matchAll(/\b(?:from|import)\s*\(?\s*["'`](\.[^"'`\s]+)["'`]/g)]
    .map(([, path = ""]) => posix.join(posix.dirname(file), path))
    .filter((imported) => isInViewer(imported) && ORDER.indexOf(folderOf(imported)) > place)
    .map((imported) => `${file} uses ${imported}, which comes later in ${ORDER.join(", ")}`);
}

/** @param {string[]} files */
export function checkViewerOrder(files) {
  const found = files.flatMap((file) =>
    orderViolations(file, readFileSync(join(root, file), "utf8")),
  );
  for (const line of found) console.error(line);
  if (found.length > 0) throw new ScriptError("Some of the viewer's files use a later folder");
}
