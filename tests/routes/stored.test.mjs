/** Runs of old profilers, which stored each tool's result. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { encode } from "./support/encode.mjs";
import { recorded, routesOver, writeLogdir } from "./support/logdir.mjs";

function rowsOf({ cols, rows }) {
  return rows.map(({ c }) => Object.fromEntries(c.map(({ v }, i) => [cols[i].id, v])));
}

const table = {
  cols: [{ label: "Op" }, { label: "Time" }],
  rows: [{ c: [{ v: '=a"b' }, { v: -1 }] }],
};
const zipped = gzipSync('{"numHosts":1}');
const traceJson = gzipSync(
  '{"traceEvents":[{"ph":"X","name":"old","pid":1,"tid":1,"ts":1,"dur":1}]}',
);
const legacyTrace = encode({
  1: { 1: 1n, 2: { 1: "CPU", 2: 1n, 3: { 1: 1n, 2: { 1: "main", 2: 1n } } } },
  4: { 1: 1n, 2: 1n, 3: "MatMul", 9: 1000n, 10: 2000n },
});
const steps = { 2: { 1: 12, 2: NaN }, 4: { 2: { 1: 7n, 2: 12, 6: 9, 11: 1, 12: 2 } }, 9: "GPU" };
const logdir = writeLogdir({
  "json/h.trace": legacyTrace,
  "json/h.overview_page.json": JSON.stringify([table], null, 1),
  "json/h.memory_profile.json.gz": zipped,
  "both/h.xplane.pb": recorded("tf-keras-input-bound"),
  "both/h.trace.json.gz": traceJson,
  "both/h.overview_page.json": '"stored"',
  "both/h.google_chart_demo.json": '"stored"',
  "pb/h.kernel_stats.pb": encode({
    1: { 1: "gemm", 5: Uint8Array.of(32, 2, 1), 7: 6000n, 13: 3n },
  }),
  "pb/h.tensorflow_stats.pb": encode({
    4: { 1: [{ 4: "IDLE" }, { 4: "conv", 6: 2.5, 18: 1n }] },
    5: { 1: { 4: "conv" } },
  }),
  "pb/h.input_pipeline.pb": encode({ ...steps, 6: { 1: "Iterator::Map", 4: 50 } }),
  "pb/h.overview_page.pb": encode({ 2: steps, 3: { 4: { 1: "conv", 3: 0.5 } }, 4: { 1: "host" } }),
  "cut/h.kernel_stats.pb": encode({ 1: { 1: "gemm" } }).subarray(0, 5),
});

test("a legacy trace opens, and the JSON beside it is served untouched", async (t) => {
  const routes = routesOver(t, logdir);
  const tags = await routes.json("run_tools", { run: "json" });
  for (const tag of ["overview_page", "trace_viewer@", "memory_profile"])
    assert.ok(tags.includes(tag));
  const { traceEvents } = await routes.json("data", {
    run: "json",
    tag: "trace_viewer@",
    host: "h",
  });
  assert.equal(traceEvents.find(({ name }) => name === "MatMul").dur, 0.002);
  const query = { run: "json", tag: "overview_page", host: "h" };
  assert.equal(await (await routes.get("data", query)).text(), JSON.stringify([table], null, 1));
  assert.equal(await (await routes.get("data_csv", query)).text(), '"Op","Time"\n"\'=a""b","-1"\n');
});

test("stored gzip is sent as it is, to clients that accept it", async (t) => {
  const routes = routesOver(t, logdir, { pluginApi: "old" });
  assert.ok((await routes.json("tools")).json.includes("memory_profile#"));
  for (const [query, stored] of [
    [{ run: "json", tag: "memory_profile#", host: "h." }, zipped],
    [{ run: "both", tag: "trace_viewer#", host: "h." }, traceJson],
  ]) {
    const reply = await routes.get("data", query, { headers: { "Accept-Encoding": "br, gzip" } });
    assert.equal(reply.headers.get("content-encoding"), "gzip");
    assert.deepEqual(Buffer.from(await reply.arrayBuffer()), stored);
  }
  assert.deepEqual(await routes.json("data", { run: "json", tag: "memory_profile" }), {
    numHosts: 1,
  });
});

test("an XSpace comes before a stored result, unless it cannot give the tool", async (t) => {
  const routes = routesOver(t, logdir);
  const data = (tag) => routes.json("data", { run: "both", tag });
  assert.ok(Array.isArray(await data("overview_page")));
  assert.equal(await data("overview_page#"), "stored");
  assert.equal(await data("google_chart_demo"), "stored");
  assert.equal((await routes.json("hosts", { run: "both", tag: "trace_viewer@" })).length, 1);
});

test("stored protos become the tools' tables", async (t) => {
  const routes = routesOver(t, logdir);
  const data = (tag) => routes.json("data", { run: "pb", tag, host: "h" });
  const [kernel] = rowsOf(await data("kernel_stats"));
  assert.deepEqual(
    [kernel.kernel_name, kernel.block_dim, kernel.avg_duration_us],
    ["gemm", "32,2,1", 2],
  );
  const [withIdle, withoutIdle] = (await data("framework_op_stats")).map(rowsOf);
  assert.deepEqual(
    [withIdle[1].total_time, withIdle[1].eager, withoutIdle.length],
    [2.5, "Eager", 1],
  );

  const [, stepTable, hostTable] = await data("input_pipeline_analyzer");
  const [step] = rowsOf(stepTable);
  assert.deepEqual([step.stepnum, step.infeedTimeMs, step.stepTimeMs], ["7", 3, 12]);
  assert.equal(stepTable.p.steptime_ms_standard_deviation, "0.0");
  assert.equal(rowsOf(hostTable)[0].timeInPercent, 0.5);

  const overview = await data("overview_page");
  assert.deepEqual([rowsOf(overview[0])[0].operation, overview[3].p.bottleneck], ["conv", "host"]);
  assert.deepEqual(overview[1], stepTable);
  const damaged = await routes.get("data", { run: "cut", tag: "kernel_stats" });
  assert.match(await damaged.text(), /h\.kernel_stats\.pb is damaged/);
});

test(
  "a real run's stored protos agree with each other and with its XSpace",
  needsSharedProfiles,
  async (t) => {
    const folder = sharedProfile("public/tf-gpu-2021-keras-run");
    const toFile = (name) => ({
      path: `r/${name}`,
      data: new Blob([readFileSync(`${folder}/${name}`)]),
    });
    const routes = routesOver(t, readdirSync(folder).map(toFile));
    const data = (tag) => routes.json("data", { run: "r", tag });
    const totalUs = (kernels) =>
      rowsOf(kernels).reduce((sum, row) => sum + row.total_duration_us, 0);
    assert.ok(
      Math.abs(totalUs(await data("kernel_stats#")) - totalUs(await data("kernel_stats^"))) < 1,
    );

    const [topOps, stepTable] = await data("overview_page#");
    const [, ops] = await data("tensorflow_stats#");
    assert.equal(rowsOf(topOps)[0].operation, rowsOf(ops)[0].operation);
    const { stepTimeMs, ...parts } = rowsOf(stepTable)[0];
    const sumMs = Object.values(parts)
      .filter(Number.isFinite)
      .reduce((a, b) => a + b);
    assert.ok(stepTimeMs > 900 && Math.abs(sumMs - stepTimeMs) < 1e-6);
    assert.deepEqual((await data("input_pipeline_analyzer#"))[1], stepTable);
  },
);
