/** The public surface as sorted lines. `node tests/surface/surface.mjs` saves it as the snapshot. */

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { open } from "tracelane";
import { TraceLaneElement } from "tracelane/viewer";
import ts from "typescript";
import { projectFiles } from "../../scripts/setup/files.mjs";
import { root } from "../support/profiles.mjs";
import { importSource } from "../support/source.mjs";
import { regularTrace } from "../support/traces.mjs";

export const snapshotPath = join(import.meta.dirname, "snapshot.txt");

const read = (path) => readFileSync(join(root, path), "utf8");
const manifest = JSON.parse(read("package.json"));

/** A line per export, and per member of a class or an interface. The element's events are one. */
function typeLines() {
  const entries = Object.entries(manifest.exports).filter(([, { types }]) => types);
  const paths = entries.map(([, { types }]) => join(root, types));
  const program = ts.createProgram(paths, {
    module: ts.ModuleKind.NodeNext,
    noLib: true,
    types: [],
  });
  const checker = program.getTypeChecker();
  const printer = ts.createPrinter({ removeComments: true });
  const print = (node) =>
    printer
      .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
      .replace(/\s+/g, " ")
      .replace(/^(export )?(declare )?/, "");
  const describe = (node) => {
    if (!ts.isClassDeclaration(node) && !ts.isInterfaceDeclaration(node)) return [print(node)];
    const head = `${ts.isClassDeclaration(node) ? "class" : "interface"} ${node.name.text}`;
    const members = node.members.map(print).filter((text) => !/^(#|private )/.test(text));
    return [
      [head, ...(node.heritageClauses ?? []).map((clause) => clause.getText())].join(" "),
      ...members.map((text) => `${head}: ${text}`),
    ];
  };
  return entries.flatMap(([subpath], i) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(paths[i])))
      .map((symbol) =>
        symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol,
      )
      .flatMap((symbol) => symbol.declarations.flatMap(describe))
      .map((line) => `type ${join("tracelane", subpath)} ${line}`),
  );
}

async function commandLines() {
  const { createProgram } = await importSource("js/cli/program.ts");
  return createProgram().commands.flatMap((command) => [
    `command ${command.name()} ${command.usage().replace("[options] ", "")}`,
    ...command.options.flatMap(({ flags, argChoices = [] }) => [
      `flag ${command.name()} ${flags}`,
      ...argChoices.map((choice) => `flag ${command.name()} ${flags} = ${choice}`),
    ]),
  ]);
}

async function toolLines() {
  const trace = await open(regularTrace(1));
  const tools = await trace.tools().finally(() => trace.close());
  return tools.map(({ name }) => `tool ${name}`);
}

/** Names that no table holds at run time are read off the sources: label, where, and their form. */
const namesInSources = [
  ["note", ["core"], /NoteType k\w+\{\s*"([a-z-]+)",\s*NoteKind::k(\w+)/g],
  ["note", ["js/engine"], /code: "([a-z-]+)",\s*kind: "(\w+)"/g],
  [
    "error",
    ["core", "wasm", "proxy"],
    /(?:Error\(|Failure\(|return \{|fail\w*\(\{)\s*"([a-z][a-z-]{3,})",\s*[^"\s]*[\s"(]/g,
  ],
  ["error", ["js"], /TracelaneError\(\s*"([a-z-]+)"/g],
  ["route serve", ["js/cli/serve/app.ts"], /app\.(?:get|all|on)\((?:\[.*?\], )?"(\/.+?)"/g],
  [
    "route plugin",
    ["js/routes/routes.ts"],
    /(?<=const ROUTES(?:(?!^\};)[^])*)^ {2}(?:async )?(\w+)[:(,]/gm,
  ],
  ["route proxy", ["proxy/http/api.cc"], /(?:route|action) == "(.+?)"/g],
  ["flag tracelane-proxy", ["proxy/settings.cc"], /flag == "(--[\w-]+)"/g],
  ["parquet column", ["js/engine/export/parquet.ts"], /^ {2}(\w+): \{(?= |$)/gm],
];

function sourceLines() {
  return namesInSources.flatMap(([label, paths, pattern]) =>
    projectFiles(paths)
      .flatMap((path) => [...read(path).matchAll(pattern)])
      .map((match) =>
        `${label} ${match.slice(1).join(" ")}`.replace(/ (Repair|Info)$/, (kind) =>
          kind.toLowerCase(),
        ),
      ),
  );
}

export async function surfaceLines() {
  const lines = [
    ...Object.keys(manifest.exports).map((subpath) => `export ${join("tracelane", subpath)}`),
    ...TraceLaneElement.observedAttributes.map((name) => `attribute trace-lane ${name}`),
    ...typeLines(),
    ...(await commandLines()),
    ...(await toolLines()),
    ...sourceLines(),
  ];
  return [...new Set(lines)].sort();
}

if (process.argv[1] === import.meta.filename) {
  writeFileSync(snapshotPath, `${(await surfaceLines()).join("\n")}\n`);
}
