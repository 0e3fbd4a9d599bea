/** The owners of kernels that a graph replays. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { using } from "../analysis/support/tables.mjs";
import { needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { ELEMENTWISE, HALF_GEMM, inputs, Recorder } from "./support/recorder.mjs";

const DECODE_6 = "execute_context_0(0)_generation_6(6)";

/** Captures a product of so many rows in one module, and then an addition in another. */
function capture(r, rows, { named = false, modules = ["Linear_0", "Add_0"] } = {}) {
  const launch = (kernel) => () => r.call("cudaLaunchKernel", named ? { kernel } : {});
  r.scope(`capture_${rows}_FULL`, () => {
    r.call("cudaStreamBeginCapture");
    r.module("Net_0", () => {
      const args = inputs("c10::Half", [rows, 32], [32, 16]);
      r.module(modules[0], () => r.op("aten::mm", args, launch(HALF_GEMM)));
      r.module(modules[1], () => r.op("aten::add", {}, launch(ELEMENTWISE)));
    });
    r.call("cudaStreamEndCapture");
  });
}

function replay(r, kernels, marker) {
  r.step(() => {
    const launch = r.call("cudaGraphLaunch");
    for (const [name, args] of kernels) r.run(launch, name, 10, args);
  }, marker);
}

const IN_ORDER = [[HALF_GEMM], [ELEMENTWISE]];
const REVERSED = IN_ORDER.toReversed();

function ownersOf({ bytes }, columns = ["op", "module", "shapes"]) {
  return using(bytes, async (trace) =>
    (await trace.table("kernels", { sort: "start_ms", columns })).rows.map(Object.values),
  );
}

test("each replay gets the capture's ops, modules and FLOPs", async () => {
  const r = new Recorder();
  capture(r, 8);
  replay(r, IN_ORDER);
  replay(r, IN_ORDER);
  const once = [
    ["aten::mm", "Net_0/Linear_0", "[[8,32],[32,16]]"],
    ["aten::add", "Net_0/Add_0", ""],
  ];
  assert.deepEqual(await ownersOf(r), [...once, ...once]);
  const { rows } = await using(r.bytes, (trace) => trace.table("utilisation"));
  assert.equal(rows[0].flops, 2 * 8 * 32 * 16);
});

test("a server's iteration gets the smallest graph that holds it", async () => {
  const r = new Recorder();
  for (const rows of [16, 8, 4]) capture(r, rows);
  replay(r, IN_ORDER, DECODE_6);
  assert.equal((await ownersOf(r))[0][2], "[[8,32],[32,16]]");
});

test("where several captures fit, a kernel gets only what they agree on", async () => {
  const r = new Recorder();
  capture(r, 8);
  capture(r, 16, { modules: ["Linear_1", "Add_0"] });
  replay(r, IN_ORDER);
  assert.deepEqual(await ownersOf(r), [
    ["aten::mm", "Net_0", ""],
    ["aten::add", "Net_0/Add_0", ""],
  ]);
});

test("kernels that run out of order are told by name or by node, and else stay nameless", async () => {
  const opsOf = async (kernels, options) => {
    const r = new Recorder();
    capture(r, 8, options);
    replay(r, kernels);
    return (await ownersOf(r, ["op"])).flat();
  };
  const numbered = REVERSED.map(([name], i) => [name, { "graph node id": 2 ** 32 + 2 - i }]);
  assert.deepEqual(await opsOf(REVERSED, { named: true }), ["aten::add", "aten::mm"]);
  assert.deepEqual(await opsOf(numbered), ["aten::add", "aten::mm"]);
  assert.deepEqual(await opsOf(REVERSED), ["", ""]);
  assert.deepEqual(await opsOf([[HALF_GEMM]]), [""]);
  assert.deepEqual(await opsOf([[HALF_GEMM], ["other"]], { named: true }), ["", ""]);
});

test("a kernel's own arguments name it without a capture", async () => {
  const r = new Recorder();
  replay(r, [
    [HALF_GEMM, { module_fqn: "layers.3.attention.wq" }],
    [ELEMENTWISE, { name: "residual" }],
  ]);
  assert.deepEqual(await ownersOf(r, ["op", "module"]), [
    ["", "layers.3/attention/wq"],
    ["residual", "residual"],
  ]);
});

test("vLLM's decode gets every op from the capture's own file", needsSharedProfiles, async () => {
  const paths = ["decode-full-graph", "graph-capture"].map((name) =>
    sharedProfile(`workloads/vllm-${name}.json.gz`),
  );
  const replayed = (source) =>
    using(
      source,
      async (trace) => (await trace.table("kernels", { where: { replayed: true } })).rows,
    );
  const [alone, together] = [await replayed(paths[0]), await replayed(paths)];
  assert.equal(alone.filter(({ op }) => op === "").length, 421);
  assert.equal(together.filter(({ op, module }) => op && module).length, 421);
  const attention = together.filter(({ name }) => name.startsWith("kernel_unified_attention"));
  assert.deepEqual(
    attention.map(({ op }) => op),
    Array(24).fill("vllm::unified_attention_with_output"),
  );
});
