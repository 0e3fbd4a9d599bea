/** The Python package gives the command line's answers. test_package.py has the rest. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { simulateJob } from "../../bench/simulate/job.mjs";
import { writeNsightExport } from "../../bench/simulate/nsight-export.mjs";
import { runFolder } from "../scale/support/answers.mjs";
import { cliJson } from "../support/cli.mjs";
import { fixture, needsSharedProfiles, root, sharedProfile } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { runPython } from "./support/environment.mjs";

const QUERY = "SELECT name, count(*) AS n FROM events GROUP BY name ORDER BY n DESC, name LIMIT 9";
const ANSWERS = `
import json, shutil, sys, tracelane
assert shutil.which("node") is None
rows = lambda frame: json.loads(frame.to_json(orient="records", double_precision=12))
trace = tracelane.open(sys.argv[1])
print(json.dumps({
    "explain": trace.explain().json,
    "whatIf": trace.what_if(free="input").json,
    "steps": rows(trace.table("steps", columns=["host", "name", "number", "kind"])),
    "sql": rows(trace.sql(sys.argv[2])),
    "diff": trace.diff(sys.argv[3]).json,
}))`;

async function checkAnswers(path, other = path) {
  const steps = await cliJson([
    "table",
    "steps",
    path,
    "--json",
    "--columns",
    "host,name,number,kind",
  ]);
  assert.deepEqual(
    JSON.parse(runPython(["-c", ANSWERS, path, QUERY, other], { maxBuffer: Infinity })),
    {
      explain: await cliJson(["explain", path, "--json"]),
      whatIf: await cliJson(["what-if", path, "--free", "input", "--json"]),
      steps: steps.rows ?? steps,
      sql: await cliJson(["sql", QUERY, path, "--json"]).then((result) => result.rows ?? result),
      diff: await cliJson(["diff", path, other, "--json"]),
    },
  );
}

test("recordings of JAX, TensorFlow and PyTorch", async () => {
  await checkAnswers(fixture("recorded/jax-two-hosts"), fixture("recorded/jax-mlp-train"));
  await checkAnswers(fixture("recorded/tf-keras-input-bound"));
  const planted = (name) => fixture("planted/torch-slower-optimizer", `${name}.json.gz`);
  await checkAnswers(planted("before"), planted("after"));
});

test("a job's ranks, some of them damaged, and an Nsight export", async () => {
  await checkAnswers(runFolder(3).folder);
  const database = join(tempDir(), "job.sqlite");
  writeNsightExport(database, simulateJob(1).ranks);
  await checkAnswers(database);
});

test("real profiles", needsSharedProfiles, async () => {
  for (const name of ["vllm-decode-full-graph", "torch-compile-triton"])
    await checkAnswers(sharedProfile("workloads", `${name}.json.gz`));
});

test("sources, errors, printing and Ctrl-C", () => {
  const tests = join(import.meta.dirname, "test_package.py");
  assert.match(
    runPython(["-m", "pytest", "-q", "-p", "no:cacheprovider", tests]),
    /\d+ passed\b(?!.*skipped)/,
  );
});

test("the manual's examples", () => {
  const page = readFileSync(join(root, "docs/python.md"), "utf8");
  const blocks = [...page.matchAll(/^```python\n(.*?)^```$/gms)].map(([, code]) => code);
  const local = blocks.filter((code) => !code.includes("://"));
  assert.ok(local.length >= 3);
  const links = { logs: "jax-two-hosts", yesterday: "jax-mlp-train", today: "jax-mlp-train" };
  const setUp = Object.entries(links).map(
    ([name, run]) =>
      `import os; os.symlink(${JSON.stringify(fixture("recorded", run))}, "${name}")`,
  );
  runPython(["-c", [...setUp, ...local].join("\n")], { cwd: tempDir() });
});
