/** The critical path and what-if, on steps small enough to work out by hand. Times are µs. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { cliJson, runCli } from "../support/cli.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { assertNear, sum, using } from "./support/tables.mjs";
import { jsonTrace, trainingJob } from "./support/training-job.mjs";

const marker = (dur) => ["ProfilerStep#1", 0, dur, { cat: "user_annotation" }];
const op = (name, ts, dur, tid = 100) => [name, ts, dur, { cat: "cpu_op", tid }];
const call = (name, ts, dur, correlation) => [
  name,
  ts,
  dur,
  { cat: "cuda_runtime", args: { correlation } },
];
const kernel = (name, ts, dur, correlation, tid = 7) => [
  name,
  ts,
  dur,
  { cat: "kernel", pid: 0, tid, args: { correlation } },
];
const launch = (name, at, ts, dur, stream) => [
  op(`aten::${name}`, at, 10),
  call("cudaLaunchKernel", at + 4, 5, at + 1),
  kernel(`${name}_kernel`, ts, dur, at + 1, stream),
];

/** Each `[change, µs]` must be predicted within a few µs of launch and wake-up. */
async function assertPredicts(events, cases) {
  await using(jsonTrace(events), async (trace) => {
    for (const [change, us] of cases) {
      const { predictedMs } = await trace.whatIf(change);
      assertNear(1000 * predictedMs, us, JSON.stringify(change), { slack: 60 });
    }
  });
}

/** The names of the events that have a millisecond or more of the path. */
const longOnPath = (events) =>
  using(jsonTrace(events), async (trace) => {
    const { rows } = await trace.table("critical_path");
    return rows.filter((row) => row.path_ms >= 1).map(({ name }) => name);
  });

describe("streams", () => {
  const beside = (sideUs) => {
    const joined = Math.max(6015, 35 + sideUs) + 1;
    return [
      marker(joined + 1010),
      ...launch("main", 0, 15, 6000),
      ...launch("side", 20, 35, sideUs, 20),
      call("cudaStreamWaitEvent", 40, 2, 900),
      ...launch("last", 50, joined, 1000),
      call("cudaStreamSynchronize", 70, joined + 935, 901),
    ];
  };

  test("a kernel off the path gains nothing, until it grows onto it", async () => {
    assert.deepEqual(await longOnPath(beside(4000)), ["main_kernel", "last_kernel"]);
    await assertPredicts(beside(4000), [
      [{ scale: { side: 0 } }, 7020],
      [{ scale: { side: 2 } }, 9040],
      [{ scale: { main: 0.1 } }, 5040],
    ]);
  });

  test("a wait for another stream is found by its time, with no call to show it", async () => {
    const events = beside(9000).filter(([name]) => name !== "cudaStreamWaitEvent");
    assert.deepEqual(await longOnPath(events), ["side_kernel", "last_kernel"]);
    await assertPredicts(events, [[{ scale: { side: 0.5 } }, 7020]]);
  });

  test("a record of the wait says which stream it was for", async () => {
    const record = (awaited) => [
      "Stream Wait Event",
      41,
      1,
      {
        cat: "cuda_sync",
        pid: 0,
        tid: 7,
        args: {
          correlation: 900,
          stream: 7,
          wait_on_stream: awaited,
          wait_on_cuda_event_record_corr_id: 899,
        },
      },
    ];
    const events = [
      ...beside(4000),
      ...launch("third", 30, 45, 100, 24).map(([name, ts, dur, more]) => [
        name,
        ts,
        Math.min(dur, more.cat === "kernel" ? dur : 5),
        more,
      ]),
      call("cudaEventRecord", 39, 1, 899),
    ];
    await assertPredicts([...events, record(20)], [[{ scale: { side: 2 } }, 9040]]);
    await assertPredicts([...events, record(24)], [[{ scale: { main: 0.5, side: 1.1 } }, 4440]]);
  });

  test("all kernels of a graph follow its one launch", async () => {
    const events = [
      marker(6100),
      call("cudaGraphLaunch", 10, 300, 1),
      ...[0, 1, 2].map((i) => kernel(`node${i}`, 90 + 2001 * i, 2000, 1)),
      call("cudaDeviceSynchronize", 320, 5775, 2),
    ];
    assert.deepEqual(await longOnPath(events), ["node0", "node1", "node2"]);
    await assertPredicts(events, [[{ scale: { node: 0.5 } }, 3100]]);
  });

  test("the launch queue is a derived counter", () =>
    using(trainingJob({ steps: 3 }), async (trace) => {
      const queue = (await trace.tracks()).find(({ name }) => name === "Launch queue");
      assert.deepEqual([queue.kind, queue.derived], ["counter", true]);
      const { hits } = await trace.search("Launch queue", { tracks: [queue.id], limit: 100 });
      const lengths = await Promise.all(
        hits.map(async ({ id }) => (await trace.event(id)).args.waiting),
      );
      // The first of five launches has started before the others come.
      assert.deepEqual([Math.max(...lengths), lengths.at(-1)], [4, 0]);
    }));
});

describe("threads", () => {
  const sideBySide = [
    marker(12_100),
    op("aten::before", 0, 1000),
    op("aten::long", 1020, 10_000, 101),
    op("aten::short", 1030, 4000, 102),
    op("aten::after", 11_050, 1000),
  ];

  test("of two that work side by side, the longer is on the path until the other is", async () => {
    assert.deepEqual(await longOnPath(sideBySide), ["aten::before", "aten::long", "aten::after"]);
    await assertPredicts(sideBySide, [
      [{ scale: { short: 0.5 } }, 12_100],
      [{ scale: { long: 0.5 } }, 7100],
      [{ scale: { long: 0.1 } }, 6100],
    ]);
  });

  test("JAX on the CPU: the path leaves the loader for XLA's threads", () =>
    using(fixture("recorded/jax-mlp-train"), async (trace) => {
      const { rows } = await trace.table("critical_path", { step: 5 });
      assert.ok(new Set(rows.map(({ track }) => track)).size > 1);
      const { gainMs } = await trace.whatIf({ step: 5, free: ["input"] });
      assertNear(gainMs, 5.1, "gain", { slack: 0.3 });
    }));
});

describe("ranks", () => {
  const late = ({ host }) => host === 2 && { kernelUs: { softmax: 6000 } };

  test("the path goes through the rank that the others wait for, whatever their clocks say", () =>
    using(trainingJob({ hosts: 3, jitter: 0, plant: late }), async (trace) => {
      for (const offsetMs of [0, 40]) {
        await trace.align({ method: "manual", host: 1, offsetMs });
        const { stretches } = await trace.criticalPath({ step: 5 });
        const longest = stretches.toSorted((a, b) => b.durationMs - a.durationMs)[0];
        const event = await trace.event(longest.event);
        assert.deepEqual([event.name, trace.info.tracks[event.track].host], ["softmax", 2]);
        assertNear(longest.startMs, event.startMs, "start", { share: 0, slack: 0.001 });
        assertNear((await trace.whatIf({ free: ["late-rank"] })).gainMs, 4, "gain", {
          slack: 0.05,
        });
      }
      const [best] = (await trace.explain()).suggestions;
      assert.match(
        best.summary,
        /^With rank 2 on time a typical step takes 9\.9\d ms, not 1[34]\.\d ms/,
      );
    }));
});

describe("matching", () => {
  test("a text matches a kernel, an op or a family, and else a function with all in it", () =>
    using(
      trainingJob({ jitter: 0, plant: () => ({ stall: ["tokenize", 3000] }) }),
      async (trace) => {
        for (const [scale, gainMs] of [
          [{ GEMM_LARGE: 0.5 }, 2],
          [{ "aten::mm": 0.5 }, 2.5],
          [[{ match: "aten::softmax", by: "op", factor: 2 }], -2],
          [{ tokenize: 0 }, 3],
        ]) {
          assertNear((await trace.whatIf({ scale })).gainMs, gainMs, JSON.stringify(scale), {
            slack: 0.02,
          });
        }
      },
    ));

  test("what is not there, or makes no sense, is refused by name", () =>
    using(trainingJob(), async (trace) => {
      for (const [change, message] of [
        [{ scale: { nothing: 0.5 } }, /matches "nothing"/],
        [{ scale: { gemm: -1 } }, /factor from 0 to 1000/],
        [{ scale: "gemm" }, /scale must be/],
        [{ free: ["lunch"] }, /free must be one of/],
        [{ step: 99 }, /no step "99"/],
      ]) {
        await assert.rejects(trace.whatIf(change), { code: "invalid-argument", message });
      }
    }));

  test("it declines where the links are too incomplete", async () => {
    const unlaunched = [
      marker(100),
      ...launch("first", 0, 15, 100),
      ...launch("second", 20, 9000, 100),
    ];
    for (const [source, change, reason] of [
      [jsonTrace(unlaunched), { free: ["host"] }, /does not show/],
      [trainingJob(), { free: ["late-rank"] }, /Open all ranks/],
      [fixture("misread/lost-kernels.json"), { step: 2, free: ["host"] }, /no kernel/],
    ]) {
      const { predictedMs, declined } = await using(source, (trace) => trace.whatIf(change));
      assert.equal(predictedMs, null);
      assert.match(declined, reason);
    }
  });
});

test("tracelane what-if prints a prediction and what it assumes", async () => {
  const path = fixture("misread/vllm-custom-all-reduce.json");
  const { baselineMs, predictedMs, limit } = await cliJson([
    "what-if",
    path,
    "--scale",
    "aten::mm=0.5",
    "--json",
  ]);
  assert.deepEqual([baselineMs, predictedMs, limit.reason], [1, 0.755, "collective"]);
  assert.match(
    (await runCli(["what-if", path, "--free", "communication"])).stdout,
    /takes 510 µs, not 1 ms[^]*It assumes:/,
  );
  assert.match((await runCli(["explain", path])).stdout, /49% {2}With free communication/);
  assert.equal((await runCli(["what-if", path, "--scale", "mm"])).status, 2);
});

describe("other people's profiles", needsSharedProfiles, () => {
  const inFolder = (folder) =>
    needsSharedProfiles.skip
      ? []
      : readdirSync(sharedProfile(folder))
          .filter((name) =>
            /^(kineto|vllm|sglang|ascend|jax-mi300|jax-tpu.*ce\.x|tf-gpu)/.test(name),
          )
          .map((name) => [name, sharedProfile(folder, name)]);

  for (const [name, path] of [...inFolder("public"), ...inFolder("workloads")]) {
    test(`the replay of ${name} gives its steps' times`, () =>
      using(path, async (trace) => {
        const names = [...new Set((await trace.steps()).map((step) => step.name))].slice(0, 6);
        for (const step of names.length > 0 ? names : [undefined]) {
          const { baselineMs, predictedMs } = await trace.whatIf({ step });
          assertNear(predictedMs, baselineMs, step, { share: 0.02 });
          const { stretches } = await trace.criticalPath({ step });
          assertNear(
            sum(stretches, ({ durationMs }) => durationMs),
            baselineMs,
            step,
          );
        }
      }));
  }

  test("with a free host, BERT takes little more than its 309 µs on the device", () =>
    using(sharedProfile("public/kineto-h100-2025-bert-small.json.gz"), async (trace) => {
      const [{ free, predictedMs }] = (await trace.explain()).suggestions;
      assert.deepEqual(free, ["host"]);
      assert.ok(predictedMs > 0.309 && predictedMs < 0.4, `${predictedMs}`);
    }));
});
