/** What one layer alone may know: the store's packing, and the words of frameworks. */

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../setup/paths.mjs";

/** Those that come after the dialects. Importers and exporters speak the formats themselves. */
const AFTER_DIALECTS = /^core\/(model|analysis|xprof|rpc|query|tables|sql)\//;

const BLOCKS = /\b(Block|Summary|LeafCursor)\b(?=[ &*(>:])|(\.|->)(segments|topLevel)\(/;
/** An `Event` points into its block, so nothing that lasts may have one as a member. */
const PAYLOADS = /(\.|->)payload\b|^ {2}Event \w+(\{.*\})?;/;
const LOOKUP_BY_KEY = /(\barg|\bproperty\(\s*[\w.]+,|strings\.find)(\([^()"]*)?\s*"/;
const FRAMEWORK_NAME =
  /^(aten::|c10d::|autograd::|cuda[A-Z]|hip[A-Z]|nccl|gloo:|nn\.Module|Iterator::)/;
const COMPARISON =
  /(?:[=!]= |\b(?:find|starts_with|ends_with|contains|\w+Any|isAnyOf)\([^"]*)("[^;]*)/;

const literalsOf = (/** @type {string} */ code) =>
  [...code.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(([, text = ""]) => text);

/** @type {Set<string> | undefined} */
let dialectWords;

/** The names in the dialects' tables that are no everyday word. */
function wordsOfDialects() {
  const folder = join(root, "core/dialects/writers");
  dialectWords ??= new Set(
    readdirSync(folder)
      .flatMap((file) => literalsOf(readFileSync(join(folder, file), "utf8")))
      .filter((text) => /\w{3}/.test(text) && !/^[A-Z]?[a-z]+$/.test(text)),
  );
  return dialectWords;
}

/** @param {string} line */
function speaksForFramework(line) {
  const compared = literalsOf(COMPARISON.exec(line)?.[1] ?? "");
  return (
    LOOKUP_BY_KEY.test(line) ||
    literalsOf(line).some((text) => FRAMEWORK_NAME.test(text)) ||
    compared.some((text) => wordsOfDialects().has(text))
  );
}

/**
 * A sentence for each line that knows too much.
 * @param {string} file
 * @param {string} text
 */
export function secretViolations(file, text) {
  if (!file.startsWith("core/")) return [];
  return text.split("\n").flatMap((whole, index) => {
    const line = whole.replace(/(^|\s)\/\/.*/, "");
    const place = `${file}:${index + 1}`;
    const code = line.replace(/"[^"]*"/g, "");
    const seesBlocks = !file.startsWith("core/store/") && BLOCKS.test(code);
    if (seesBlocks || (AFTER_DIALECTS.test(file) && PAYLOADS.test(code))) {
      return `${place} sees the store's packing: use its cursors, and keep an EventRef or an id`;
    }
    if (AFTER_DIALECTS.test(file) && speaksForFramework(line)) {
      return `${place} has a framework's key or name: give it a Field or a Meaning in core/dialects`;
    }
    return [];
  });
}
