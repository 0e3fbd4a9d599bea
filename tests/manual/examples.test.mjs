/** Runs the manual's examples, in a folder that has the profiles which they name. */

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { FORMATS } from "tracelane";
import { projectFiles } from "../../scripts/setup/files.mjs";
import { using } from "../analysis/support/tables.mjs";
import { torchLikeTrace } from "../export/sample.mjs";
import { training } from "../memory/support/snapshots.mjs";
import { smallGridJob } from "../sql/planted-jobs.mjs";
import { cliPath, runCli } from "../support/cli.mjs";
import { queryDuckDb } from "../support/duckdb.mjs";
import { fixture, root } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";

const profiles = {
  "host0.xplane.pb": "jax-mlp-train/host0.xplane.pb",
  "logs/plugins/profile/before": "jax-two-hosts",
  "logs/plugins/profile/after": "jax-two-hosts",
  yesterday: "jax-mlp-train",
  today: "jax-mlp-train",
  before: "jax-mlp-train",
  after: "jax-mlp-train",
};

const gpuProfiles = [torchLikeTrace(), smallGridJob];

/** These wait for a browser or call a training job. They have tests of their own. */
const SERVING_COMMAND = /\btracelane (serve|capture|monitor)\b/;
const NEEDS_PAGE_OR_JOB = /document\.|window\.|\.files\b|localhost|https?:/;

function exampleFolder() {
  const folder = tempDir();
  for (const [name, source] of Object.entries(profiles)) {
    fs.cpSync(fixture("recorded", source), join(folder, name), { recursive: true });
  }
  fs.writeFileSync(join(folder, "trace.json.gz"), gzipSync(torchLikeTrace()));
  for (const name of ["snapshot", "later"]) training("", join(folder, `${name}.pickle`));
  fs.mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  fs.symlinkSync(root, join(folder, "node_modules/tracelane"));
  fs.symlinkSync(cliPath, join(folder, "node_modules/.bin/tracelane"));
  return folder;
}

function run(program, args, cwd) {
  const PATH = [join(cwd, "node_modules/.bin"), dirname(process.execPath), process.env.PATH].join(
    delimiter,
  );
  return promisify(execFile)(program, args, {
    cwd,
    env: { ...process.env, PATH },
    maxBuffer: Infinity,
    timeout: 120_000,
  });
}

async function runShell(code, folder) {
  for (const line of code.replaceAll("\\\n", " ").split("\n")) {
    const command = SERVING_COMMAND.exec(line)?.[1];
    if (command) {
      const { stdout: help } = await runCli([command, "--help"]);
      for (const flag of line.match(/--[a-z-]+/g) ?? [])
        assert.match(help, new RegExp(`${flag}\\s`), line);
    } else if (/\btracelane [a-z]|^mkdir /.test(line)) {
      await run(
        "bash",
        ["-eo", "pipefail", "-c", line.replace("npx tracelane", "tracelane")],
        folder,
      );
    }
  }
}

/** A query of Parquet files is DuckDB's. Any other must have rows for some profile. */
async function runSql(code, folder) {
  if (code.includes(".parquet")) return assert.ok((await queryDuckDb(code, folder)).length > 0);
  let rowCount = 0;
  for (const source of [join(folder, "host0.xplane.pb"), ...gpuProfiles])
    rowCount += (await using(source, (trace) => trace.sql(code))).rows.length;
  assert.ok(rowCount > 0, code);
}

const languages = {
  sh: { takes: (code) => /\btracelane [a-z]/.test(code), run: runShell },
  js: {
    takes: (code) => code.includes('from "tracelane') && !NEEDS_PAGE_OR_JOB.test(code),
    run: (code, folder) => run(process.execPath, ["--input-type=module", "--eval", code], folder),
  },
  sql: { takes: () => true, run: runSql },
};

const pages = projectFiles().filter((path) => path.endsWith(".md"));
const textOf = (page) => fs.readFileSync(join(root, page), "utf8");

describe("examples", { concurrency: 2 }, () => {
  for (const page of pages) {
    const blocks = [...textOf(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)];
    const examples = blocks.filter(([, language, code]) => languages[language]?.takes(code));
    if (examples.length === 0) continue;
    // A later example may use what an earlier one wrote.
    test(page, async () => {
      const folder = exampleFolder();
      for (const [, language, code] of examples) await languages[language].run(code, folder);
    });
  }
});

test("links between the pages lead somewhere", () => {
  const broken = pages.flatMap((page) =>
    [
      ...textOf(page)
        .replace(/^```.*?^```$/gms, "")
        .matchAll(/\]\((?!\w+:)([^)#\s]+)/g),
    ]
      .filter(([, target]) => !fs.existsSync(join(root, dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  assert.deepEqual(broken, []);
});

test("the manual lists each format, with its usual name", () => {
  const rows = textOf("docs/formats.md").toLowerCase().split("\n");
  const isListed = ({ title, suffixes }) =>
    rows.some((row) => row.includes(title.toLowerCase()) && row.includes(suffixes[0]));
  assert.deepEqual(
    FORMATS.filter((format) => !isListed(format)),
    [],
  );
});
test("the README's answer is what explain says", async () => {
  const [, command, answer] = /^\$ tracelane (.*)\n([^`]*)/m.exec(textOf("README.md"));
  const said = (await runCli(command.split(" "), { cwd: root })).stdout.split("\n");
  assert.deepEqual(
    answer.split("\n").filter((line) => !said.includes(line)),
    [],
  );
});
