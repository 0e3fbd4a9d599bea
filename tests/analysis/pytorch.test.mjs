/** PyTorch's figures, against sums taken straight from the JSON. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { assertNear, sum, toolRows, using } from "./support/tables.mjs";
import { ALL_REDUCE_US, jsonTrace, trainingJob } from "./support/training-job.mjs";

const isAny =
  (...categories) =>
  (event) =>
    event.ph === "X" && categories.includes(event.cat);
const isKernel = isAny("kernel", "Kernel");
const isDeviceWork = isAny("kernel", "Kernel", "gpu_memcpy", "gpu_memset", "Memcpy", "Memset");
const isStep = (event) =>
  event.name?.startsWith("ProfilerStep#") && event.cat !== "gpu_user_annotation";
const isOp = (event) => isAny("cpu_op", "Operator")(event) && !isStep(event);

function totalsBy(items, keyOf, valueOf) {
  const totals = new Map();
  for (const item of items) totals.set(keyOf(item), (totals.get(keyOf(item)) ?? 0) + valueOf(item));
  return totals;
}

function assertSameTotals(actual, expected, what) {
  assert.deepEqual([...actual.keys()].sort(), [...expected.keys()].sort(), what);
  for (const [key, total] of expected) assertNear(actual.get(key), total, `${what} of ${key}`);
}

/** The innermost op around each launch, by its correlation id. */
function opsOfLaunches(events) {
  const isLaunch = isAny("cuda_runtime", "cuda_driver", "Runtime");
  const ordered = events
    .filter((e) => isOp(e) || isLaunch(e))
    .sort((a, b) => a.ts - b.ts || b.dur - a.dur);
  const stacks = new Map();
  const ops = new Map();
  for (const event of ordered) {
    const stack = stacks.get(String(event.tid)) ?? [];
    stacks.set(String(event.tid), stack);
    while (stack.length > 0 && stack.at(-1).ts + stack.at(-1).dur <= event.ts) stack.pop();
    if (isOp(event)) stack.push(event);
    else ops.set(event.args.correlation, stack.at(-1)?.name);
  }
  return ops;
}

async function checkAgainstSums(source, text) {
  const events = JSON.parse(text).traceEvents;
  await using(source, async (trace) => {
    const kernels = await toolRows(trace, "kernel_stats");
    for (const [column, valueOf] of [
      ["total_duration_us", (e) => e.dur],
      ["occurrences", () => 1],
    ]) {
      const actual = totalsBy(
        kernels,
        (row) => row.kernel_name,
        (row) => row[column],
      );
      assertSameTotals(
        actual,
        totalsBy(events.filter(isKernel), (e) => e.name, valueOf),
        column,
      );
    }

    const ops = await toolRows(trace, "framework_op_stats", { table: 1 });
    const side = (name, column) =>
      totalsBy(
        ops.filter((row) => row.host_or_device === name),
        (row) => row.operation,
        (row) => row[column],
      );
    assertSameTotals(
      side("Host", "total_time"),
      totalsBy(
        events.filter(isOp),
        (e) => e.name,
        (e) => e.dur,
      ),
      "host time",
    );
    const launchers = opsOfLaunches(events);
    const opOf = (event) => launchers.get(event.args.correlation) ?? event.name;
    assertSameTotals(
      side("Device", "total_self_time"),
      totalsBy(events.filter(isDeviceWork), opOf, (e) => e.dur),
      "device time",
    );

    const steps = (await trace.steps()).filter(({ name }) => name.startsWith("ProfilerStep"));
    assertSameTotals(
      totalsBy(
        steps,
        (step) => step.name,
        (step) => 1000 * step.durationMs,
      ),
      totalsBy(
        events.filter(isStep),
        (e) => e.name,
        (e) => e.dur,
      ),
      "step time",
    );
  });
}

describe("sums", () => {
  test("of a generated job", () => {
    const [source] = trainingJob();
    return checkAgainstSums(source, source.data.toString());
  });

  for (const name of [
    "h100-2025-bert-small",
    "mi300x-2025-bert-small",
    "v100-2021-resnet50-memory",
    "v100-2024-nanosecond",
    "b200-2026-eager-overlapping-kernels",
    "gpu-2023-multi-rank-0",
  ]) {
    test(`of ${name}`, needsSharedProfiles, () => {
      const path = sharedProfile(`public/kineto-${name}.json.gz`);
      return checkAgainstSums(path, gunzipSync(readFileSync(path)).toString());
    });
  }
});

describe("the roofline", () => {
  /** One op for each `[name, dims, values]`, each with one kernel of 100 us on an H100. */
  function profileOf(ops, type) {
    const events = ops.flatMap(([name, dims, values], correlation) => {
      const ts = 1000 * correlation;
      const args = {
        "Input Dims": dims,
        "Input type": dims.map(() => type),
        "Concrete Inputs": values,
      };
      return [
        [name, ts, 20, { cat: "cpu_op", args }],
        ["cudaLaunchKernel", ts + 5, 5, { cat: "cuda_runtime", args: { correlation } }],
        ["kernel", ts + 50, 100, { cat: "kernel", pid: 0, tid: 7, args: { correlation } }],
      ];
    });
    const deviceProperties = [{ id: 0, name: "NVIDIA H100 80GB HBM3" }];
    return Buffer.from(JSON.stringify({ deviceProperties, ...JSON.parse(jsonTrace(events)) }));
  }
  const heads = [2, 8, 128, 64];
  const convolutionValues = ["", "", "", "[2, 2]", "[3, 3]", "[1, 1]", "False", "[0, 0]", "1"];
  const OPS = [
    [
      "aten::mm",
      [
        [4096, 2048],
        [2048, 1024],
      ],
    ],
    ["aten::addmm", [[30], [10, 20], [20, 30]]],
    [
      "aten::bmm",
      [
        [5, 10, 20],
        [5, 20, 30],
      ],
    ],
    [
      "aten::convolution",
      [
        [32, 3, 224, 224],
        [64, 3, 7, 7],
      ],
      convolutionValues,
    ],
    ["aten::scaled_dot_product_attention", [heads, heads, heads]],
    ["aten::relu", [[1000]]],
  ];

  test("counts FLOPs and bytes from the recorded shapes, and leaves the rest unknown", () =>
    using(profileOf(OPS, "c10::BFloat16"), async (trace) => {
      const rows = await toolRows(trace, "ops_by_shape");
      assert.deepEqual(
        Object.fromEntries(rows.map((row) => [row.operation, [row.flops, row.bytes]])),
        {
          "aten::mm": [2 * 4096 * 2048 * 1024, 2 * (4096 * 2048 + 2048 * 1024 + 4096 * 1024)],
          "aten::addmm": [2 * 10 * 20 * 30, 2 * (30 + 200 + 600 + 300)],
          "aten::bmm": [2 * 5 * 10 * 20 * 30, 2 * 5 * (200 + 600 + 300)],
          "aten::convolution": [
            2 * 32 * 64 * 112 * 112 * 3 * 49,
            2 * (32 * 3 * 224 * 224 + 64 * 3 * 49 + 32 * 64 * 112 * 112),
          ],
          "aten::scaled_dot_product_attention": [
            4 * 2 * 8 * 128 * 128 * 64,
            2 * 4 * 2 * 8 * 128 * 64,
          ],
          "aten::relu": [null, null],
        },
      );
      const points = await toolRows(trace, "roofline_model");
      const point = (name) => points.find(({ category }) => category === name);
      assertNear(point("aten::mm").compute_efficiency, (2 * 4096 * 2048 * 1024) / 100e-6 / 989e12);
      assert.deepEqual(
        [point("aten::mm").bound_by, point("aten::bmm").bound_by],
        ["Compute", "HBM"],
      );
      assert.equal(point("aten::relu"), undefined);
    }));

  test("is the 32-bit one for a program in 32 bits", () =>
    using(profileOf(OPS, "float"), async (trace) => {
      const [{ p }] = await trace.tool("roofline_model");
      assert.deepEqual([p.peak_flop_rate_bits, Number(p.peak_flop_rate)], ["32", 494_500]);
    }));
});

describe("collectives", () => {
  test("have their size, time and bandwidth", () =>
    using(trainingJob({ jitter: 0 }), async (trace) => {
      const [row, ...rest] = await toolRows(trace, "collectives");
      assert.deepEqual(rest, []);
      assert.deepEqual(
        [row.collective, row.message_bytes, row.occurrences, row.avg_time_us],
        ["allreduce", 4e6, 20, ALL_REDUCE_US],
      );
      assertNear(row.algorithm_bandwidth, 4e6 / ALL_REDUCE_US / 1e3);
      assertNear(row.bus_bandwidth, (row.algorithm_bandwidth * 2 * 7) / 8);
    }));

  test("are hidden as far as compute overlaps them, and only the rest counts in the step", () => {
    const kernel = (name, tid, ts, dur) => [name, ts, dur, { cat: "kernel", pid: 0, tid }];
    const source = jsonTrace([
      ["ProfilerStep#0", 0, 200],
      kernel("void rcclGenericKernel<2>(int)", 20, 50, 100),
      ...[kernel("gemm", 7, 0, 70), kernel("gemm", 8, 60, 20), kernel("gemm", 7, 140, 30)],
    ]);
    return using(source, async (trace) => {
      const [row] = await toolRows(trace, "collectives");
      assert.deepEqual(
        [row.collective, row.hidden_time_us, row.exposed_time_us, row.message_bytes],
        ["rcclGenericKernel", 40, 60, null],
      );
      const [{ partsMs }] = await trace.stepBreakdown();
      assert.deepEqual([partsMs.compute, partsMs.communication], [0.11, 0.06]);
      assertNear(sum(Object.values(partsMs)), 0.2);
    });
  });
});
