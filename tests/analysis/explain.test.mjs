import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { fixture } from "../support/profiles.mjs";
import { assertNear, sum, using } from "./support/tables.mjs";
import { jsonTrace, trainingJob } from "./support/training-job.mjs";

const explain = (source) => using(source, (trace) => trace.explain());
const recorded = (run) => explain(fixture("recorded", run));
const planted = (plant, options) => explain(trainingJob({ plant, ...options }));
const inStep = (number, plan) => (at) => at.step === number && plan;
const codesOf = ({ findings }) => findings.map(({ code }) => code);

describe("recorded profiles", () => {
  test("names the checkpoint in step 12, with the range and the event that show it", async () => {
    const { findings } = await recorded("jax-mlp-train");
    const slow = findings.find(({ code }) => code === "slow-step");
    assert.equal(slow.step, "train 12");
    assert.match(slow.summary, /step 12 .*"checkpoint"/);
    assertNear(slow.costMs, 51, "cost", { slack: 3 });
    const [event] = slow.events;
    assert.equal(event.name, "checkpoint");
    assert.ok(slow.range.startMs <= event.startMs);
    assert.ok(event.startMs + event.durationMs <= slow.range.endMs);
  });

  test("finds the evaluation in steps 9 and 19, which are otherwise ordinary", async () => {
    const { findings } = await recorded("jax-mlp-train");
    const { figures } = findings.find(({ events }) => events[0]?.name === "evaluate");
    assert.equal(figures.find(({ label }) => label === "Steps").value, "9, 19");
  });

  test("finds the recompilation in step 2, and reports that step once", async () => {
    const { findings } = await recorded("jax-python-tracer");
    const aboutStep = findings.filter(({ step }) => step === "train 2");
    assert.deepEqual(codesOf({ findings: aboutStep }), ["recompilation"]);
    assertNear(aboutStep[0].costMs, 22, "cost", { slack: 4 });
  });

  test("blames the input pipeline only where it is to blame", async () => {
    const bound = await recorded("tf-keras-input-bound");
    assert.equal(bound.healthy, false);
    assert.equal(bound.findings[0].code, "input-bound");
    assert.ok(bound.typicalStep.partsMs.input > 0.9 * bound.typicalStep.durationMs);

    const healthy = await recorded("tf-keras-compute-bound");
    assert.equal(healthy.healthy, true);
    assert.match(healthy.summary, /healthy.*Conv2DBackpropFilter/);
    assert.deepEqual(codesOf(healthy), ["peak-memory"]);
    assert.equal(healthy.findings[0].figures[0].value, 65_610_240);
  });

  test("says that steps are inferred, and how to mark them", async () => {
    const { findings } = await recorded("tf-no-step-markers");
    const { summary, advice } = findings.find(({ code }) => code === "steps-inferred");
    assert.match(summary, /10 steps are inferred/);
    assert.match(advice, /StepTraceAnnotation/);
  });

  test("ranks findings by cost, and splits the typical step without a remainder", async () => {
    const { findings, typicalStep } = await recorded("jax-mlp-train");
    const costs = findings.map(({ costMs }) => costMs ?? -1);
    assert.deepEqual(
      costs,
      costs.toSorted((a, b) => b - a),
    );
    assertNear(sum(Object.values(typicalStep.partsMs)), typicalStep.durationMs);
  });
});

describe("planted causes", () => {
  test("healthy runs have no findings", async () => {
    for (let seed = 1; seed <= 6; seed++) {
      const explanation = await planted(undefined, { seed, steps: 10 * seed, jitter: 0.03 * seed });
      assert.deepEqual(explanation.findings, [], `seed ${seed}`);
      assert.equal(explanation.healthy, true);
    }
  });

  test("a stall under a name that no list knows", async () => {
    const { findings } = await planted(inStep(107, { stall: ["zq_flush", 8000] }), {
      firstStep: 100,
    });
    assert.deepEqual(codesOf({ findings }), ["slow-step"]);
    assert.match(findings[0].summary, /^Step 107 took .*"zq_flush" took 8 ms/);
    assertNear(findings[0].costMs, 8, "cost", { slack: 0.4 });
  });

  test("a slow kernel is named, and not the host's wait for it", async () => {
    const { findings } = await planted(inStep(4, { kernelUs: { softmax: 9000 } }));
    assert.deepEqual(codesOf({ findings }), ["slow-step"]);
    assert.equal(findings[0].events[0].name, "softmax");
  });

  test("each slow step gets its own cause", async () => {
    const plans = { 3: { inputUs: 20_000 }, 11: { stall: ["collect_garbage", 6000] } };
    const { findings } = await planted(({ step }) => plans[step]);
    const told = findings.map(({ step, events }) => [step, events[0].name.slice(0, 15)]);
    assert.deepEqual(told, [
      ["ProfilerStep#3", "enumerate(DataL"],
      ["ProfilerStep#11", "collect_garbage"],
    ]);
  });

  test("a cause that recurs gets one finding, which lists its steps", async () => {
    const plant = ({ step }) => step % 10 === 9 && { stall: ["save", 5000] };
    const { findings } = await planted(plant, { steps: 50 });
    assert.equal(findings.length, 1);
    const steps = findings[0].figures.find(({ label }) => label === "Steps");
    assert.equal(steps.value, "9, 19, 29, 39, 49");
    assertNear(findings[0].costMs, 25, "cost", { slack: 1 });
  });

  test("past the 200 slowest, slow steps are still counted and listed", async () => {
    const plant = ({ step }) => step % 4 === 0 && { stall: ["save", 5000 + step] };
    const { findings } = await planted(plant, { steps: 1000 });
    assert.equal(findings.length, 1);
    const listed = findings[0].figures.slice(-2).map(({ value }) => value.split(", ").length);
    assert.deepEqual(listed, [200, 50]);
  });

  test("an unusual event in a step of ordinary length", async () => {
    const { findings } = await planted(inStep(6, { aside: ["log_histograms", 5000] }));
    assert.deepEqual(codesOf({ findings }), ["unusual-event"]);
    assert.match(findings[0].summary, /^In step 6, "log_histograms"/);
  });

  test("background work is not blamed for a stall beside it", async () => {
    const plan = { stall: ["resize", 8000], background: ["upload", 15_000] };
    const { findings } = await planted(inStep(6, plan));
    assert.equal(findings[0].events[0].name, "resize");
  });

  test("a pause between two steps", async () => {
    const { findings } = await planted(inStep(8, { before: ["validate", 40_000] }));
    assert.deepEqual(codesOf({ findings }), ["pause"]);
    assert.match(findings[0].summary, /^After step 7, 40.*"validate"/);
  });

  test("a pause between all steps", async () => {
    const { findings } = await planted(() => ({ before: ["shuffle", 6000] }));
    assert.deepEqual(codesOf({ findings }), ["pause"]);
    assertNear(findings[0].costMs, 19 * 6, "cost", { slack: 1 });
  });

  test("a recompilation", async () => {
    const { findings } = await planted(inStep(5, { stall: ["backend_compile", 30_000] }));
    assert.deepEqual(codesOf({ findings }), ["recompilation"]);
    assert.equal(findings[0].step, "ProfilerStep#5");
  });

  for (const [code, plan, part, expectedMs] of [
    ["input-bound", { inputUs: 6000 }, "input", 6],
    ["exposed-communication", { allReduceUs: 5000 }, "communication", 5],
    ["launch-bound", { opUs: 6000 }, "launch", 17],
    ["idle", { stall: ["think", 7000] }, "idle", 7],
  ]) {
    test(`every step is ${code}`, async () => {
      const { findings, typicalStep } = await planted(() => plan);
      assert.equal(findings[0].code, code);
      assertNear(typicalStep.partsMs[part], expectedMs, part, { share: 0.05 });
      assertNear(findings[0].costMs, 20 * expectedMs, "cost", { share: 0.05 });
    });
  }

  test("waits that drain the device are counted", async () => {
    const { findings } = await planted(() => ({ syncs: true, opUs: 400 }));
    const { figures, events } = findings.find(({ code }) => code === "synchronisation");
    assert.equal(figures[0].value, 5);
    assertNear(figures[2].value, 1.7, "idle", { share: 0.15 });
    assert.equal(events[0].name, "cudaStreamSynchronize");
  });

  test("the longest idle gap comes with what the host was doing", async () => {
    const plant = () => ({ stall: ["tokenize", 7000] });
    const { findings } = await planted(plant, { steps: 2, markers: false });
    const gap = findings.find(({ code }) => code === "idle-gap");
    assert.equal(gap.events[0].name, "tokenize");
    assertNear(gap.range.endMs - gap.range.startMs, 7.1, "gap", { slack: 0.1 });
  });

  test("what was alive at peak memory, by the op that made it", async () => {
    let total = 1000;
    const memory = (ts, Addr, Bytes) => {
      const args = {
        Addr,
        Bytes,
        "Total Allocated": (total += Bytes),
        "Device Type": 1,
        "Device Id": 0,
      };
      return ["[memory]", ts, undefined, { ph: "i", args }];
    };
    const op = (name, ts) => [name, ts, 10, { cat: "cpu_op" }];
    const { findings } = await explain(
      jsonTrace([
        ...[op("aten::freed", 0), memory(1, 1, 9000), memory(2, 1, -9000)],
        ...[op("aten::large", 20), memory(21, 2, 8000), op("aten::small", 40), memory(41, 3, 2000)],
      ]),
    );
    const { figures } = findings.find(({ code }) => code === "peak-memory");
    assert.deepEqual(
      figures.map(({ label, value }) => [label, value]),
      [
        ["Peak", 11_000],
        ["From aten::large", 8000],
        ["From aten::small", 2000],
        ["From before the recording", 1000],
      ],
    );
  });

  test("a profile with no steps says so", async () => {
    const explanation = await explain(jsonTrace([["only", 0, 10]]));
    assert.equal(explanation.typicalStep, null);
    assert.deepEqual(codesOf(explanation), ["no-steps"]);
  });
});
