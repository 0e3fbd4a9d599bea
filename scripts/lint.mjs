/** npm run lint -- [PATH...] [--only CHECK]: every static check that applies to the files. */

import { parseArgs } from "node:util";
import { clangTidy } from "./lint/clang-tidy.mjs";
import { checkLayers, isLayered } from "./lint/layers.mjs";
import { checkWithMypy, checkWithRuff, isCheckedPython } from "./lint/python.mjs";
import { checkViewerOrder, isInViewer } from "./lint/viewer-order.mjs";
import { ensureTools } from "./setup/tools.mjs";
import { isCpp, isForPrettier, isScript, projectFiles } from "./setup/files.mjs";
import { ensureNodeModules } from "./setup/node-modules.mjs";
import { main, run, say, ScriptError } from "./setup/process.mjs";

/** @type {Record<string, {takes: (file: string) => boolean, check: (files: string[]) => unknown}>} */
const checks = {
  layers: { takes: isLayered, check: checkLayers },
  "viewer-order": { takes: isInViewer, check: checkViewerOrder },
  prettier: {
    takes: isForPrettier,
    check: (files) => run("node_modules/.bin/prettier", ["--check", "--log-level=warn", ...files]),
  },
  "clang-format": {
    takes: isCpp,
    check(files) {
      ensureTools("clang-format");
      run("clang-format", ["--dry-run", "--Werror", ...files]);
    },
  },
  tsc: {
    takes: (file) => isScript(file) && /^(js|demo|wasm|scripts)\//.test(file),
    check: () => run("node_modules/.bin/tsc", []),
  },
  eslint: {
    takes: isScript,
    check: (files) => run("node_modules/.bin/eslint", ["--max-warnings=0", ...files]),
  },
  ruff: { takes: isCheckedPython, check: checkWithRuff },
  mypy: {
    takes: (file) => isCheckedPython(file) && !file.startsWith("tests/"),
    check: checkWithMypy,
  },
  "clang-tidy": { takes: (file) => file.endsWith(".cc"), check: clangTidy },
};

await main(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { only: { type: "string", multiple: true } },
  });
  const unknown = values.only?.find((name) => !(name in checks));
  if (unknown) throw new ScriptError(`The checks are: ${Object.keys(checks).join(", ")}`);
  ensureNodeModules();
  const files = projectFiles(positionals);
  const failed = [];
  for (const [name, { takes, check }] of Object.entries(checks)) {
    if (!files.some(takes) || values.only?.includes(name) === false) continue;
    say(`Checking with ${name}`);
    try {
      await check(files.filter(takes));
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new ScriptError(`These checks failed: ${failed.join(", ")}`);
});
