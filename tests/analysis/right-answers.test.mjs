/** Profiles whose right reading is known. Each stands for a kind of fault. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { diff } from "tracelane";
import { runCli } from "../support/cli.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { assertNear, sum, using } from "./support/tables.mjs";
import { jsonTrace } from "./support/training-job.mjs";

const explain = (source) => using(source, (trace) => trace.explain());
const misread = (name) => fixture("misread", name);
const planted = (...parts) => fixture("planted", ...parts);
const workload = (name) => sharedProfile("workloads", name);
const rowsOf = async (trace, name, options) => (await trace.table(name, options)).rows;
const costly = ({ findings }) => findings.filter(({ costMs }) => costMs !== null);
const find = ({ findings }, wanted) => findings.find(({ code }) => code === wanted);
const percentOf = ({ typicalStep }, part) =>
  (100 * typicalStep.partsMs[part]) / typicalStep.durationMs;
const within = (share) => ({ share });

describe("what the time was spent on", () => {
  for (const [file, part, percent, first] of [
    ["vllm-custom-all-reduce.json", "communication", 49, "exposed-communication"],
    ["deepep.json", "communication", 59, "exposed-communication"],
    ["triton-named-all-reduce.json", "communication", 0, undefined],
    ["fsdp2-copy-out.json", "communication", 0, "launch-bound"],
    ["xpu-copy.json", "input", 60, "input-bound"],
    ["lost-kernels.json", "compute", 99, "small-grids"],
    ["out-of-memory.json", "compute", 90, "out-of-memory"],
  ]) {
    test(`${file} is ${percent}% ${part}`, async () => {
      const explanation = await explain(misread(file));
      assertNear(percentOf(explanation, part), percent, part, { slack: 0.5 });
      assert.equal(explanation.findings[0]?.code, first);
    });
  }

  test("steps that lost their kernels have no parts", () =>
    using(misread("lost-kernels.json"), async (trace) => {
      assert.ok(trace.info.notes.some(({ code }) => code === "lost-kernels"));
      assert.match(find(await trace.explain(), "lost-kernels").summary, /^20 of 32 launches/);
      const lost = (await rowsOf(trace, "steps")).filter((row) => row.lost_kernels);
      assert.deepEqual(
        lost.map((row) => row.idle_ms),
        Array(5).fill(null),
      );
    }));

  test("a child that overruns by rounding is still a child", () =>
    using(misread("child-overruns.json"), async (trace) => {
      const names = await trace.statistics();
      assertNear(names.find(({ name }) => name === "aten::linear").selfMs, 0.05, "self", {
        slack: 0.006,
      });
    }));

  for (const folder of ["merged-beside", "rank-folders", "cycles"]) {
    test(`rank 1 is late in ${folder}`, async () => {
      assert.match(
        (await explain(misread(folder))).findings[0].summary,
        /^rank 1 is the straggler/,
      );
    });
  }

  test("stages that were recorded apart are kinds", async () => {
    const { kinds } = await explain(misread("by-stage"));
    assert.deepEqual(
      kinds.map(({ kind, durationMs }) => [kind, durationMs]),
      [
        ["prefill", 200],
        ["decode", 10],
      ],
    );
  });

  test("a copy that waits behind work from before the recording is no input", async () => {
    const call = (name, ts, dur, correlation) => [
      name,
      ts,
      dur,
      { cat: "cuda_runtime", args: { correlation } },
    ];
    const work = (name, ts, dur, correlation, tid, cat = "kernel") => [
      name,
      ts,
      dur,
      { cat, pid: 0, tid, args: { correlation } },
    ];
    const explanation = await explain(
      jsonTrace([
        ["step[EXTEND bs=1 toks=100]", 0, 51_000, { cat: "user_annotation" }],
        ...[call("cudaLaunchKernel", 10, 5, 1), work("side", 20, 3, 1, 2)],
        ...[call("cudaMemcpy", 100, 50_000, 2), work("Memcpy HtoD", 50_090, 5, 2, 3, "gpu_memcpy")],
        ...[call("cudaLaunchKernel", 50_200, 5, 3), work("gemm", 50_210, 50_000, 3, 3)],
      ]),
    );
    assertNear(explanation.typicalStep.durationMs, 50, "step", within(0.01));
    assert.equal(find(explanation, "input-bound"), undefined);
  });
});

describe("the gate", () => {
  for (const [a, b, percent] of [
    [misread("gaps-before.json"), misread("gaps-after.json"), 18.8],
    [misread("prefill-40-ms.json"), misread("prefill-80-ms.json"), 31],
    [misread("prefill-80-ms.json"), misread("prefill-120-ms.json"), 24],
    [
      planted("torch-slower-optimizer/before.json.gz"),
      planted("torch-slower-optimizer/after.json.gz"),
      43,
    ],
  ]) {
    test(`fails a run that is ${percent}% slower`, async () => {
      const { status, stdout } = await runCli(["diff", a, b, "--fail-above", "3", "--json"]);
      assert.equal(status, 1);
      assertNear(JSON.parse(stdout).time.percent, percent, "percent", { slack: 1 });
    });
  }

  test("--gate picks another measure", async () => {
    const files = [misread("gaps-before.json"), misread("gaps-after.json")];
    for (const [gate, status] of [
      ["median", 0],
      ["mean", 1],
      ["p99", 1],
      // Neither run recorded any memory.
      ["memory", 1],
      ["nothing", 2],
    ]) {
      assert.equal(
        (await runCli(["diff", ...files, "--fail-above", "3", "--gate", gate])).status,
        status,
        gate,
      );
    }
  });
});

describe("planted causes", () => {
  test("optimizer and eval steps are by design, and log_metrics stalls in step 22", async () => {
    const explanation = await explain(planted("torch-accumulation"));
    assert.equal(explanation.kinds[1].kind, "step with optimizer");
    assert.deepEqual(
      costly(explanation).map(({ step, events }) => [step, events[0].name]),
      [["ProfilerStep#22", "log_metrics"]],
    );
  });

  test("a lasting slowdown, and a leak with its owner", async () => {
    const explanation = await explain(planted("torch-drift"));
    assert.match(
      explanation.findings[0].summary,
      /^Starting with step 14, steps take 21\d ms instead of 11\d ms/,
    );
    assert.match(find(explanation, "memory-growth").summary, /4 MiB a step.*"log_activations"/);
  });

  test("a recompilation with its reason, and a graph break", async () => {
    const explanation = await explain(planted("torch-compile"));
    const [{ code, step, evidence }] = explanation.findings;
    assert.deepEqual([code, step], ["recompilation", "ProfilerStep#11"]);
    assert.match(evidence[0], /\[200, 512\].*\[256, 512\]/);
    assert.match(find(explanation, "graph-break").summary, /1 graph break/);
  });
});

describe("larger recordings with planted causes", needsSharedProfiles, () => {
  const recorded = (name) => sharedProfile("planted", name);

  test("a late rank is named with the program's own frame", async () => {
    const { summary } = find(await explain(recorded("torch-ddp-straggler")), "straggler");
    assert.match(summary, /^rank 2 is the straggler in step 7.*read_remote_shard/);
  });

  test("prefills are a kind, and decode 40 is the one anomaly", async () => {
    const explanation = await explain(recorded("torch-serving"));
    assert.deepEqual(
      explanation.kinds.map(({ kind }) => kind),
      ["prefill", "decode"],
    );
    assert.deepEqual(
      costly(explanation).map(({ summary }) => summary.slice(0, 14)),
      ["Decode step 40"],
    );
  });

  test("steps that compile are not the typical one, and each reason is given", async () => {
    const { typicalStep, findings } = await explain(recorded("torch-compile-storm"));
    assert.ok(percentOf({ typicalStep }, "compilation") < 1);
    // The recording starts at step 4.
    assert.equal(findings[0].figures.at(-1).value, "4, 5, 6, 7, 11");
    assert.match(
      findings[0].evidence.join(" "),
      /Step 11\. Shapes differ.*steps 4, 5, 6, 7 have the shapes/,
    );
  });

  test("JAX's collectives have sizes, and no compiler pass is one", () =>
    using(recorded("jax-scan-sharded"), async (trace) => {
      const rows = await rowsOf(trace, "collectives");
      assert.ok(rows.every(({ name, bytes }) => !name.includes("decomposer") && bytes > 0));
      const explanation = await trace.explain();
      assert.equal(find(explanation, "recompilation").step, "train 112");
      assert.equal(find(explanation, "slow-step").step, "train 106");
    }));
});

describe("other people's workloads", needsSharedProfiles, () => {
  for (const [file, count, durationMs] of [
    ["jax08-mi300-attention.xplane.pb", 0],
    ["kineto-mi210-gpu-only.json.gz", 0],
    ["kineto-mtia-inference.json.gz", 0],
    ["vllm-graph-capture.json.gz", 0],
    ["kineto-gpu-user-annotation.json.gz", 5],
    ["kineto-two-cycles-one-worker", 6],
    ["kineto-mi300-resnet-activation-checkpoint.json.gz", 3, 18.9],
    ["megatron-pipeline-4-stages.json.gz", 20, 718.8],
    ["megatron-straggler-timeline-ST.json.gz", 32],
    ["sglang-qwen3-8b-prefill-decode.json.gz", 1, 493],
    ["vllm-decode-full-graph.json.gz", 1, 10.7],
  ]) {
    test(`${file} has ${count} steps`, async () => {
      const { kinds, typicalStep } = await explain(workload(file));
      assert.equal(
        sum(kinds, ({ steps }) => steps),
        count,
      );
      if (durationMs) assertNear(typicalStep.durationMs, durationMs, "step", within(0.01));
    });
  }

  for (const [file, code, pattern] of [
    ["kineto-critical-path-alexnet.json.gz", "blocking-call", /cudaDeviceGetStreamPriorityRange/],
    ["kineto-queue-length-rank0.json.gz", "blocking-copy", /cudaMemcpyAsync/],
    ["kineto-dlrm-ranks.tar.gz", "straggler", /^rank 7 .* 7\.5\d ms after/],
    ["kineto-rocm-ranks-merged-in-one-file.json.gz", "straggler", /^rank 3 .* 9, 10, 11/],
    ["megatron-pipeline-4-stages.json.gz", "straggler", /^rank 3/],
    ["vllm-graph-capture.json.gz", "compilation", /capture_32_FULL/],
  ]) {
    test(`${file} gets ${code}`, async () => {
      assert.match(find(await explain(workload(file)), code).summary, pattern);
    });
  }

  test("an idle worker is no step", () =>
    using(workload("ray-timeline.json.gz"), async (trace) => {
      for (const { event } of await trace.steps())
        assert.notEqual((await trace.event(event)).name, "worker_idle");
    }));

  test("Ascend's devices agree with the vendor's own figures", () =>
    using(workload("ascend-npu-2-ranks"), async (trace) => {
      const rows = await rowsOf(trace, "device_steps");
      assert.deepEqual(
        rows.map((row) => [row.compute_ms.toFixed(1), row.communication_ms.toFixed(2)]),
        [
          ["8.9", "101.96"],
          ["8.9", "96.36"],
        ],
      );
    }));

  test("one GPU's compute hides no collective of another", () =>
    using(workload("kineto-rocm-ranks-merged-in-one-file.json.gz"), async (trace) => {
      const rows = await rowsOf(trace, "collectives");
      assertNear(
        sum(rows, (row) => row.hidden_ms),
        43.33,
        "hidden",
        within(0.01),
      );
    }));

  test("collectives match across ranks, with their sizes and the last to arrive", () =>
    using(workload("kineto-dlrm-ranks.tar.gz"), async (trace) => {
      const calls = await rowsOf(trace, "collective_calls", { where: { host: "rank 1" } });
      assert.deepEqual(
        [calls[0].last_to_arrive, calls[0].duration_ms, calls[0].transfer_ms],
        ["rank 7", 7.635, 0.01],
      );
      const floats = calls
        .filter(({ type }) => type === "all_reduce")
        .map(({ bytes }) => bytes / 4);
      assert.deepEqual(floats, [394_241, 112, 226_960]);
    }));

  test("the headline of a diff is the device's work, and not the host's wait", () =>
    using(workload("kineto-diff-control.json.gz"), (a) =>
      using(workload("kineto-diff-test.json.gz"), async (b) => {
        const { summary } = await diff(a, b);
        assert.match(summary, /compute/);
        assert.doesNotMatch(summary, /cudaMemcpyAsync/);
      }),
    ));

  test("each core of a TPU has its ops in its own steps, and waits for copies", () =>
    using(sharedProfile("public/jax-tpu-v6e-2025-inference.xplane.pb"), async (trace) => {
      const { devices, findings } = await trace.explain();
      assert.equal(findings[0].code, "copy-wait");
      assert.equal(devices.length, 4);
      for (const { device } of devices) {
        const rows = await rowsOf(trace, "device_steps", { where: { device }, sort: "compute_ms" });
        assertNear(rows[rows.length >> 1].compute_ms, 24.04, device, within(0.01));
        assert.ok(rows[0].compute_ms > 0, device);
      }
    }));
});
