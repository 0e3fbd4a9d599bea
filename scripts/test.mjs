/**
 * npm test                           everything: C++ under ASan and UBSan, then Node and Chromium
 * npm test -- tests/core/STAGE       one stage's C++ tests; takes --sanitize and --filter PATTERN
 * npm test -- tests/cli              Node tests under a path; takes --filter, --quick and --no-build
 */

import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile, configureNative } from "./build/cmake.mjs";
import { buildProduct } from "./build/steps.mjs";
import { projectFiles } from "./setup/files.mjs";
import { main, run, say, ScriptError } from "./setup/process.mjs";
import { ensureSharedTestTools } from "./setup/test-tools.mjs";

/** Only to end a hang: a file may first have to install a framework. */
const MOST_FILE_MS = 20 * 60_000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    filter: { type: "string" },
    sanitize: { type: "boolean" },
    quick: { type: "boolean" },
    "no-build": { type: "boolean" },
  },
});

/**
 * @param {"native" | "sanitize"} kind
 * @param {string[]} programs
 */
function runNative(kind, programs) {
  say(`Running the C++ tests (${kind})`);
  const folder = compile(configureNative(kind), programs);
  const args = ["--gtest_brief=1", `--gtest_filter=${values.filter ?? "*"}`];
  for (const program of programs) run(join(folder, program), args);
}

/**
 * @param {string[]} files
 * @param {boolean} sideBySide
 */
async function runNode(files, sideBySide) {
  if (!values["no-build"]) {
    await buildProduct(undefined, values);
    if (files.some((file) => file.startsWith("tests/python/")))
      await (await import("./build/wheel.mjs")).buildWheel();
  }
  if (sideBySide) ensureSharedTestTools();
  say("Running the Node tests");
  const filter = values.filter ? [`--test-name-pattern=${values.filter}`] : [];
  const options = [
    "--test",
    "--test-reporter=spec",
    `--test-concurrency=${sideBySide ? 2 : 1}`,
    ...filter,
  ];
  options.push(`--test-timeout=${MOST_FILE_MS}`);
  // Tests of the cache name a folder of their own.
  run(process.execPath, [...options, ...files], { env: { TRACELANE_CACHE: "off" } });
}

await main(async () => {
  const everything = positionals.length === 0;
  const files = projectFiles(everything ? ["tests"] : positionals);
  const stages = files.flatMap((file) => /^tests\/core\/(\w+)\/\w+\.cc$/.exec(file)?.[1] ?? []);
  const programs = [...new Set(stages)].filter((s) => s !== "support").map((s) => `${s}_test`);
  const scripts = files.filter((file) => file.endsWith(".test.mjs"));
  if (programs.length + scripts.length === 0) throw new ScriptError("No tests under these paths");

  if (programs.length > 0)
    runNative(values.sanitize || everything ? "sanitize" : "native", programs);
  if (scripts.length > 0) await runNode(scripts, everything);
});
