/** Verdicts and predictions on seeded jobs. The benchmark runs many more, on other seeds. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { CAUSES } from "../../bench/simulate/causes.mjs";
import { runTrial, TRIALS } from "../../bench/simulate/changes.mjs";
import { leadsWithCause, simulateJob } from "../../bench/simulate/job.mjs";
import { bytesOf } from "../support/traces.mjs";
import { assertNear, sum, using } from "./support/tables.mjs";

const PARTS = ["compute", "communication", "input", "launch", "compilation", "idle"];
const explain = (source) => using(source, (trace) => trace.explain());
const verdictOf = ({ summary, findings }) => [
  summary,
  ...findings.map((finding) => finding.summary),
];

describe("verdicts", () => {
  Object.keys(CAUSES).forEach((cause, index) => {
    test(`${cause} comes first`, async () => {
      for (const seed of [300 + index, 400 + index]) {
        const { job, sources } = simulateJob(seed, cause);
        const explanation = await explain(sources);
        assert.ok(leadsWithCause(job, explanation), `seed ${seed}: ${verdictOf(explanation)}`);
      }
    });
  });

  test("healthy jobs have no costly finding", async () => {
    for (let seed = 161; seed <= 175; seed++) {
      const { findings } = await explain(simulateJob(seed).sources);
      assert.deepEqual(
        findings.filter(({ costMs }) => costMs !== null),
        [],
        `seed ${seed}`,
      );
    }
  });

  test("a pause of all ranks makes no straggler", async () => {
    for (const seed of [46, 48]) {
      assert.equal(
        (await explain(simulateJob(seed, "pause between two steps").sources)).findings[0].code,
        "pause",
      );
    }
  });
});

describe("properties", () => {
  const causes = ["rank stalls once", "slow network", "blocking copy", "slow loader"];

  test("the parts add up on every device, and the path to every step", async () => {
    for (const [seed, cause] of causes.entries()) {
      await using(simulateJob(seed + 1, cause).sources, async (trace) => {
        for (const row of (await trace.table("device_steps")).rows) {
          assertNear(
            sum(PARTS, (part) => row[`${part}_ms`]),
            row.duration_ms,
            cause,
            { share: 1e-6 },
          );
        }
        const { rows } = await trace.table("critical_path");
        const steps = await trace.stepBreakdown();
        for (const name of new Set(rows.map(({ step }) => step))) {
          const own = rows.filter(({ step }) => step === name);
          const step = steps.find(
            (each) => each.name === name && Math.abs(each.startMs - own[0].start_ms) < 1e-6,
          );
          assertNear(
            sum(own, (row) => row.path_ms),
            step.periodMs,
            `${cause}, ${name}`,
            { share: 1e-6 },
          );
        }
      });
    }
  });

  test("shifting all times, or merging the ranks into one file, changes no verdict", async () => {
    for (const [seed, cause] of causes.entries()) {
      const { sources } = simulateJob(seed + 11, cause);
      const [verdict, merged] = await using(sources, async (trace) => [
        verdictOf(await trace.explain()),
        await bytesOf(trace.export()),
      ]);
      const shifted = simulateJob(seed + 11, cause, { shiftUs: 1.7e12 }).sources;
      assert.deepEqual(verdictOf(await explain(shifted)), verdict, `${cause}, shifted`);
      assert.deepEqual(verdictOf(await explain(merged)), verdict, `${cause}, merged`);
    }
  });
});

describe("predictions", () => {
  Object.entries(TRIALS).forEach(([name, trial], index) => {
    test(name, async () => {
      // One step of a noisy job also depends on its neighbours. The benchmark counts the misses.
      const errors = [];
      for (const seed of [500 + index, 600 + index, 700 + index]) {
        const { predictedMs, realMs } = await runTrial(trial, seed);
        errors.push(Math.abs(predictedMs / realMs - 1));
      }
      assert.ok(errors.filter((error) => error <= 0.05).length >= 2, `errors: ${errors}`);
    });
  });

  test("a device that trails an input-bound host gains nothing, in uneven steps too", async () => {
    for (const seed of [309, 310, 311, 334]) {
      const { predictedMs, baselineMs } = await runTrial(
        TRIALS["input-bound, a faster kernel"],
        seed,
      );
      assert.ok(predictedMs > 0.98 * baselineMs, `${predictedMs} of ${baselineMs}`);
    }
  });

  test("freeing something never makes a step longer", async () => {
    const { predictedMs, baselineMs } = await runTrial(TRIALS["input-bound, free input"], 314);
    assert.ok(predictedMs <= baselineMs, `${predictedMs} of ${baselineMs}`);
  });
});
