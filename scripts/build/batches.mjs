/**
 * Most of what a C++ file costs a compiler or the linter is the standard library's headers, so they
 * take many files at once, as one translation unit.
 */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectFiles } from "../setup/files.mjs";
import { root } from "../setup/paths.mjs";

/** @param {string} code Roughly, the names that it declares at its top level. */
function declaredNames(code) {
  const declaration =
    /^(?:class|struct|using|enum(?: class)?) (\w+)(?!::)\b|^(?!TEST)[\w[].*?(\w+)(?:\(| =|\{)/gm;
  const enumerators =
    code
      .match(/^enum \w+ : \w+ \{[^}]*/gm)
      ?.join()
      .match(/\bk[A-Z]\w+/g) ?? [];
  const declared = [...code.matchAll(declaration)].map(([, type, other]) => String(type ?? other));
  return [...declared, ...enumerators];
}

/**
 * The names that a file keeps to itself, and those of the headers' names that it mentions.
 * @type {(source: string, publicNames: Set<string>) => {own: string[], used: string[]}}
 */
function namesOf(source, publicNames) {
  const blocks = source.match(/^namespace \{$.*?^\} +\/\/ namespace$/gms) ?? [];
  const words = source.match(/\w+/g) ?? [];
  return {
    own: declaredNames(blocks.join("\n")),
    used: words.filter((word) => publicNames.has(word)),
  };
}

/**
 * Files go together where they have one `kind`, and no private name of one means anything in another.
 * @param {{file: string, kind: string}[]} sources
 * @param {number} mostFiles
 */
export function batchesOf(sources, mostFiles) {
  const headers = projectFiles(["core"]).filter((file) => file.endsWith(".h"));
  const publicNames = new Set(
    headers.flatMap((file) => declaredNames(readFileSync(join(root, file), "utf8"))),
  );
  /** @type {{files: string[], kind: string, own: Set<string>, used: Set<string>}[]} */
  const batches = [];
  const alone = [];
  for (const { file, kind } of sources) {
    const source = readFileSync(file, "utf8");
    // It brings in names that cannot be told from here.
    if (/^ *using (enum|namespace) /m.test(source)) {
      alone.push({ files: [file], kind });
      continue;
    }
    const { own, used } = namesOf(source, publicNames);
    let batch = batches.find(
      (each) =>
        each.files.length < mostFiles &&
        each.kind === kind &&
        !own.some((name) => each.own.has(name) || each.used.has(name)) &&
        !used.some((name) => each.own.has(name)),
    );
    if (!batch) batches.push((batch = { files: [], kind, own: new Set(), used: new Set() }));
    batch.files.push(file);
    for (const name of own) batch.own.add(name);
    for (const name of used) batch.used.add(name);
  }
  return [...batches, ...alone];
}
