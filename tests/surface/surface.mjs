/** The public surface as sorted lines. `node tests/surface/surface.mjs` saves it as the snapshot. */

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { open } from "tracelane";
import { TraceLaneElement } from "tracelane/viewer";
import { ensurePython } from "../../scripts/setup/conda.mjs";
import { projectFiles } from "../../scripts/setup/files.mjs";
import { root } from "../support/profiles.mjs";
import { importSource } from "../support/source.mjs";
import { regularTrace } from "../support/traces.mjs";
import { exportedLines } from "./type-lines.mjs";

export const snapshotPath = join(import.meta.dirname, "snapshot.txt");

const read = (path) => readFileSync(join(root, path), "utf8");
const manifest = JSON.parse(read("package.json"));

function typeLines() {
  const entries = Object.entries(manifest.exports).filter(([, { types }]) => types);
  return exportedLines(entries.map(([, { types }]) => join(root, types))).flatMap((lines, i) =>
    lines.map((line) => `type ${join("tracelane", entries[i][0])} ${line}`),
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

function pythonLines() {
  const args = [join(import.meta.dirname, "python_surface.py"), join(root, "python/tracelane")];
  return execFileSync(ensurePython("python-users"), args, { encoding: "utf8" }).trim().split("\n");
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
  [
    "parquet column",
    ["js/engine/export/parquet.ts"],
    /(?<=^const columns\b(?:(?!^\};)[^])*)^ {2}(\w+): /gm,
  ],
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

/**
 * Error codes that nothing raises any more, as when a format that was refused becomes readable.
 * They stay in the snapshot, so that none is given another meaning.
 * @type {string[]}
 */
const retiredErrorCodes = [];

export async function surfaceLines() {
  const lines = [
    ...Object.keys(manifest.exports).map((subpath) => `export ${join("tracelane", subpath)}`),
    ...TraceLaneElement.observedAttributes.map((name) => `attribute trace-lane ${name}`),
    ...typeLines(),
    ...(await commandLines()),
    ...(await toolLines()),
    ...pythonLines(),
    ...sourceLines(),
    ...retiredErrorCodes.map((code) => `error ${code}`),
  ];
  return [...new Set(lines)].sort();
}

if (process.argv[1] === import.meta.filename) {
  writeFileSync(snapshotPath, `${(await surfaceLines()).join("\n")}\n`);
}
