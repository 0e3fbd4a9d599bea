/** Verdicts on jobs that have no device. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { diff } from "tracelane";
import { cpuJob } from "../owners/support/recorder.mjs";
import { fixture } from "../support/profiles.mjs";
import { assertNear, using } from "./support/tables.mjs";

const explain = (source) => using(source, (trace) => trace.explain());
const codesOf = ({ findings }) => findings.map(({ code }) => code);
const op = (r, name, us) => r.op(name, {}, () => (r.now += us));

test("a function that takes much of each step is named, and so is what dropping it gains", async () => {
  const { findings, suggestions } = await explain(
    cpuJob((r) => {
      op(r, "aten::mm", 5000);
      r.frame("train.py(40): log_metrics", () => (r.now += 4000));
    }),
  );
  assert.equal(findings[0].code, "host-code");
  assert.match(findings[0].summary, /log_metrics/);
  assert.match(suggestions[0].summary, /log_metrics/);
  assertNear(suggestions[0].predictedMs, 5, "the step without it", { share: 0.01 });
});

test("Python that is spread over many functions is no finding", async () => {
  const job = cpuJob((r) => {
    op(r, "aten::mm", 5000);
    for (let i = 0; i < 20; i++) r.frame(`model.py(${i}): part${i}`, () => (r.now += 150));
  });
  assert.deepEqual(codesOf(await explain(job)), []);
});

test("many ops are a finding only when they are small", async () => {
  const job = (us) => cpuJob((r) => Array.from({ length: 600 }, () => op(r, "aten::add", us)));
  assert.deepEqual(codesOf(await explain(job(4))), ["small-ops"]);
  assert.deepEqual(codesOf(await explain(job(40))), []);
});

test("the gaps between small ops are no second finding", async () => {
  const call = (r) => [op(r, "aten::add", 4), (r.now += 2)];
  const { findings } = await explain(cpuJob((r) => Array.from({ length: 600 }, () => call(r))));
  assert.deepEqual(codesOf({ findings }), ["small-ops"]);
  assert.match(findings[0].evidence.join(), /between them/);
});

test("a kind of step that only has more ops is named after the function that adds them", async () => {
  const layers = (r, count) => Array.from({ length: count }, () => op(r, "aten::mm", 200));
  const job = cpuJob((r, i) => {
    layers(r, 20);
    if (i % 5 === 4) r.frame("train.py(60): evaluate", () => layers(r, 80));
  }, 25);
  const { summary } = await explain(job);
  assert.match(summary, /2 kinds of step: 5 steps with evaluate .*, 20 steps/);
});

test("a drift that starts flat is not said to start below its quickest step", async () => {
  const { findings } = await explain(cpuJob((r, i) => op(r, "aten::mm", 1000 + 25 * i * i), 30));
  assert.equal(findings[0].code, "drift");
  assert.match(findings[0].summary, /from 1(\.\d+)? ms to/);
});

test("diff names the op that one rank got slower in, not the others' wait for it", async () => {
  const ranks = (extraUs) =>
    [0, 1, 2].map((rank) => {
      const step = (r) => {
        op(r, "aten::mm", 5000 + (rank === 1 ? extraUs : 0));
        r.scope("gloo:all_reduce", () => (r.now += 500 + (rank === 1 ? 0 : extraUs)));
      };
      return new File([cpuJob(step, 12)], `rank${rank}.json`);
    });
  const { summary } = await using(ranks(0), (a) => using(ranks(4000), (b) => diff(a, b)));
  assert.match(summary, /slower.*aten::mm/);
  assert.doesNotMatch(summary, /all_reduce/);
});

test("JAX's runs belong to the steps that queued them, though Python never waits", () =>
  using(fixture("planted/jax-async"), async (trace) => {
    const { rows } = await trace.sql(`
      SELECT step, count(*) AS ops, count(DISTINCT args ->> 'run_id') AS runs
      FROM events WHERE args ->> 'hlo_op' IS NOT NULL GROUP BY step`);
    assert.equal(rows.length, 8);
    for (const { ops, runs } of rows) assert.deepEqual([ops, runs], [rows[0].ops, 1]);
  }));
