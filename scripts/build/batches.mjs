/**
 * Most of what a C++ file costs a compiler or the linter is the standard library's headers, so they
 * take many files at once, as one translation unit.
 */

import { readFileSync } from "node:fs";

/**
 * Roughly, the names that a file keeps to itself. Two files with one such name cannot share a unit.
 * Null for a file that can share none.
 * @param {string} file
 */
function privateNames(file) {
  const source = readFileSync(file, "utf8");
  // It brings in names that cannot be told from here.
  if (/^ *using (enum|namespace) /m.test(source)) return null;
  const blocks = source.match(/^namespace \{$.*?^\} +\/\/ namespace$/gms) ?? [];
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

/**
 * Files go together where they have one `kind`, and no private name in common.
 * @param {{file: string, kind: string}[]} sources
 * @param {number} mostFiles
 */
export function batchesOf(sources, mostFiles) {
  /** @type {{files: string[], kind: string, names: Set<string>}[]} */
  const batches = [];
  const alone = [];
  for (const { file, kind } of sources) {
    const names = privateNames(file);
    if (!names) {
      alone.push({ files: [file], kind });
      continue;
    }
    let batch = batches.find(
      (each) =>
        each.files.length < mostFiles &&
        each.kind === kind &&
        !names.some((name) => each.names.has(name)),
    );
    if (!batch) batches.push((batch = { files: [], kind, names: new Set() }));
    batch.files.push(file);
    for (const name of names) batch.names.add(name);
  }
  return [...batches, ...alone];
}
