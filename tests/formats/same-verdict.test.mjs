/** One simulated job, as three profilers would write it. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { CAUSES } from "../../bench/simulate/causes.mjs";
import { leadsWithCause, simulateJob } from "../../bench/simulate/job.mjs";
import { writeNsightExport } from "../../bench/simulate/nsight-export.mjs";
import { perfettoTrace } from "../../bench/simulate/perfetto-trace.mjs";
import { using } from "../analysis/support/tables.mjs";
import { cliJson } from "../support/cli.mjs";
import { tempDir } from "../support/temp.mjs";

function threeWays(seed, cause, changes) {
  const { job, sources, ranks } = simulateJob(seed, cause, changes);
  const nsight = join(tempDir(), "report.sqlite");
  writeNsightExport(nsight, ranks);
  const perfetto = ranks.map((events, rank) => ({
    path: `rank${rank}.pftrace`,
    data: perfettoTrace(events, 1000 + rank),
  }));
  return { job, kineto: sources, nsight, perfetto };
}

const rounded = (value) =>
  JSON.parse(JSON.stringify(value, (_, x) => (typeof x === "number" ? +x.toFixed(3) : x)));

function answersOf(source) {
  return using(source, async (trace) => {
    const explanation = await trace.explain();
    const { rows } = await trace.table("critical_ops");
    const answers = rounded({
      hosts: trace.info.hosts.length,
      // An export has no allocations.
      findings: explanation.findings
        .filter(({ code }) => code !== "peak-memory")
        .map(({ code, step, host }) => [code, step, host]),
      steps: (await trace.steps()).map(({ name, durationMs }) => [name, durationMs]),
      path: rows.map(({ name, path_ms }) => [name, path_ms]),
    });
    return { explanation, answers };
  });
}

const causes = Object.keys(CAUSES).filter((name) => !/leak|memory/.test(name));
for (const [index, cause] of [undefined, ...causes].entries()) {
  test(`the same verdict three times: ${cause ?? "a healthy job"}`, async () => {
    const { job, kineto, ...others } = threeWays(40 + index, cause);
    const expected = await answersOf(kineto);
    assert.ok([expected.answers.steps, expected.answers.path].every((rows) => rows[0][1] > 0));
    if (cause) assert.ok(leadsWithCause(job, expected.explanation));
    for (const [format, source] of Object.entries(others))
      assert.deepEqual((await answersOf(source)).answers, expected.answers, format);
  });
}

test("diff names the kernel that changed between two exports", async () => {
  const [before, after] = [1, 1.5].map(
    (factor) => threeWays(3, undefined, { factors: { flash_attention: factor } }).nsight,
  );
  const diff = await cliJson(["diff", before, after, "--json"]);
  assert.equal(diff.kernels[0].name, "flash_attention");
});
