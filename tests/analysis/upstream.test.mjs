/** Against TensorFlow 2.17's converter. docs/analysis.md says where we differ from it, and why. */

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { open } from "tracelane";
import { needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { assertNear, rowsOf, sum, toolRows } from "./support/tables.mjs";

const recorded = (run, host = "host0") => ({
  profile: `recorded/${run}/${host}.xplane.pb`,
  answers: `recorded/${run}/expected/${host}`,
});
const published = (name, profile = `${name}.xplane.pb`) => ({
  profile: `public/${profile}`,
  answers: `public/expected/${name}`,
});

/** Upstream finds no ops and no input in these. */
const JAX_ON_CPU = { lacksOps: "Host", lacksInput: true };
const CASES = [
  recorded("tf-keras-input-bound"),
  recorded("tf-keras-compute-bound"),
  recorded("tf-no-step-markers"),
  { ...recorded("jax-mlp-train"), ...JAX_ON_CPU },
  { ...recorded("jax-python-tracer"), ...JAX_ON_CPU },
  { ...recorded("jax-two-hosts", "host0"), ...JAX_ON_CPU },
  { ...recorded("jax-two-hosts", "host1"), ...JAX_ON_CPU },
  published("jax-tpu-v6e-2025-inference"),
  { ...published("jax-mi300-2025-conv"), lacksOps: "Device" },
  { ...published("tf-gpu-2020-multi-worker"), lacksOps: "Device" },
  {
    ...published("tf-gpu-2021-keras-run", "tf-gpu-2021-keras-run/host0.xplane.pb"),
    lacksOps: "Device",
  },
];
const UPSTREAM_ROW_CAP = 500;

function readAnswer(folder, tool) {
  const path = join(sharedProfile(folder), `${tool}.json`);
  return JSON.parse(existsSync(path) ? readFileSync(path) : gunzipSync(readFileSync(`${path}.gz`)));
}

/** Each row is `[key, ...values]`. Numbers must agree within 0.1%, and all else exactly. */
function assertSameRows(ours, theirs, { cut = false } = {}) {
  if (!cut) assert.equal(ours.length, theirs.length);
  const byKey = new Map(ours.map((row) => [row[0], row]));
  for (const expected of theirs) {
    const actual = byKey.get(expected[0]);
    assert.ok(actual, `no row ${expected[0]}`);
    for (const [i, value] of expected.entries()) {
      const what = `${expected[0]}, value ${i}`;
      if (typeof value === "number") assertNear(actual[i], value, what, { slack: 1e-6 });
      else assert.equal(actual[i], value, what);
    }
  }
}

for (const { profile, answers, lacksOps, lacksInput } of CASES) {
  describe(profile, needsSharedProfiles, () => {
    let trace;
    before(async () => (trace = await open(sharedProfile(profile))));
    after(() => trace.close());

    test("framework ops", async () => {
      const rows = await toolRows(trace, "framework_op_stats");
      const records = readAnswer(answers, "framework_op_stats").with_idle.tf_stats_record;
      for (const side of ["Host", "Device"]) {
        const [ours, theirs] = [rows, records].map((all) =>
          all.filter((r) => r.host_or_device === side),
        );
        if (side === lacksOps) {
          assert.ok(ours.length > theirs.length);
          continue;
        }
        assertSameRows(
          ours.map((r) => [
            r.operation,
            r.type,
            String(r.occurrences),
            r.total_time,
            r.total_self_time,
            r.eager === "Eager",
          ]),
          theirs.map((r) => [
            r.op_name,
            r.op_type,
            r.occurrences,
            r.total_time_in_us,
            r.total_self_time_in_us,
            r.is_eager,
          ]),
          { cut: theirs.length === UPSTREAM_ROW_CAP },
        );
      }
    });

    test("kernels", async () => {
      assertSameRows(
        (await toolRows(trace, "kernel_stats")).map((r) => [
          `${r.kernel_name} ${r.grid_dim} ${r.block_dim} ${r.registers_per_thread}`,
          ...[String(r.occurrences), r.is_kernel_using_tensor_core],
          ...[r.total_duration_us, r.min_duration_us, r.max_duration_us],
        ]),
        readAnswer(answers, "kernel_stats").reports.map((r) => [
          `${r.name} ${r.grid_dim} ${r.block_dim} ${r.registers_per_thread}`,
          // Upstream does not know AMD's matrix instructions.
          ...[String(r.occurrences), r.is_kernel_using_tensor_core || /_MI16x/.test(r.name)],
          ...[r.total_duration_ns / 1e3, r.min_duration_ns / 1e3, r.max_duration_ns / 1e3],
        ]),
      );
    });

    test("steps, their parts, input ops and the verdict", async () => {
      const expected = readAnswer(answers, "input_pipeline_analyzer");
      const [, steps, inputOps] = (await trace.tool("input_pipeline_analyzer")).map(rowsOf);
      if (!lacksInput) {
        assertSameRows(
          inputOps.map((r) => [r.opName, r.category, String(r.count), r.timeInMs, r.selfTimeInMs]),
          expected.input_op_details.map((r) => [
            r.op_name,
            r.category,
            r.count,
            r.time_in_ms,
            r.self_time_in_ms,
          ]),
        );
      }
      if (expected.step_details.length === 0) {
        assert.ok((await trace.steps()).every(({ inferred }) => inferred));
        return;
      }
      const values = lacksInput ? 2 : Infinity;
      assertSameRows(
        steps.map((r) => [
          r.stepnum,
          r.stepTimeMs,
          r.deviceComputeTimeMs,
          r.deviceToDeviceTimeMs,
          r.deviceCollectivesTimeMs,
          r.hostComputeTimeMs,
          r.kernelLaunchTimeMs,
          r.infeedTimeMs,
          r.outfeedTimeMs,
          r.otherTimeMs,
        ]),
        expected.step_details.map((r) =>
          [
            r.step_name || String(r.step_number),
            r.step_time_ms,
            r.device_compute_ms,
            r.device_to_device_ms,
            r.device_collectives_ms,
            r.host_compute_ms,
            r.host_prepare_ms,
            r.host_wait_input_ms + r.host_to_device_ms,
            r.output_ms,
            r.unknown_time_ms,
          ].slice(0, values),
        ),
      );
      if (lacksInput) return;
      const { recommendation, run_environment } = readAnswer(answers, "overview_page");
      const [, , environment, advice] = await trace.tool("overview_page");
      assert.equal(advice.p.bottleneck, recommendation.bottleneck);
      assert.equal(environment.p.device_type, run_environment.device_type);
      assert.equal(Number(environment.p.device_core_count), run_environment.device_core_count);
    });

    test("memory", async () => {
      const summaries = ({ memoryProfilePerAllocator }) =>
        Object.entries(memoryProfilePerAllocator).map(([name, allocator]) => {
          const { peakStats, memoryCapacity } = allocator.profileSummary;
          const points = String(allocator.sampledTimelineSnapshots.length);
          return [
            name,
            peakStats.peakBytesInUse,
            peakStats.freeMemoryBytes,
            memoryCapacity,
            points,
          ];
        });
      const expected = readAnswer(answers, "memory_profile");
      assertSameRows(summaries(await trace.tool("memory_profile")), summaries(expected));
    });

    test("tf.data", async () => {
      const expected = readAnswer(answers, "tf_data_bottleneck_analysis");
      const [, summary, bottlenecks] = (await trace.tool("tf_data_bottleneck_analysis")).map(
        rowsOf,
      );
      assertSameRows(
        bottlenecks.map((r) => [r.input_pipeline, r.bottleneck, r.max_latency]),
        expected.bottleneck_analysis.map((r) => [
          r.input_pipeline,
          r.iterator_long_name,
          r.max_latency_ps / 1e6,
        ]),
      );
      // Upstream numbers pipelines in the order of a hash table.
      const pipelines = Object.values(expected.tf_data_stats).flatMap((host) =>
        Object.values(host.input_pipelines),
      );
      assert.equal(summary.length, pipelines.length);
      assert.equal(
        sum(summary, (r) => r.num_calls),
        sum(pipelines, (p) => p.stats.length),
      );
      assertNear(
        sum(summary, (r) => r.mean),
        sum(pipelines, (p) => p.avg_latency_ps / 1e6),
      );
    });
  });
}
