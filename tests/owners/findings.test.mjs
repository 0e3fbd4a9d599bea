/** Findings about a device's own work, each beside the nearest job that must not have it. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, using } from "../analysis/support/tables.mjs";
import { needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { ELEMENTWISE, HALF_GEMM, inputs, Recorder } from "./support/recorder.mjs";

const STEPS = 6;
const SQUARE = [4096, 4096];
const FLOAT_GEMM = "ampere_sgemm_128x128_tn";

function explain(step, device) {
  const r = new Recorder(device);
  return using(r.steps(STEPS, () => step(r)).bytes, (trace) => trace.explain());
}

const codesOf = ({ findings }) => findings.map(({ code }) => code);
const product = (r, type, kernel, us, more) =>
  r.module("Linear_0", () => r.compute("aten::mm", inputs(type, SQUARE, SQUARE), kernel, us, more));
/** A millisecond of products near their roof. */
const goodWork = (r) => Array.from({ length: 5 }, () => product(r, "c10::Half", HALF_GEMM, 200));

async function assertClean(step, device) {
  const explanation = await explain(step, device);
  assert.deepEqual([explanation.healthy, codesOf(explanation)], [true, []]);
}

async function onlyFinding(code, step) {
  const explanation = await explain(step);
  assert.deepEqual([explanation.healthy, codesOf(explanation)], [false, [code]]);
  return explanation.findings[0];
}

test("products near their roof are healthy", () => assertClean(goodWork));

test("32-bit products, by their types or by their kernels' names", async () => {
  const finding = await onlyFinding("32-bit-products", (r) => product(r, "float", "gemm", 2400));
  assert.match(finding.summary, /67\.0 TFLOP\/s .* 989 TFLOP\/s/);
  assert.match(finding.evidence[0], /"gemm" takes 2\.40 ms .* "aten::mm" in "Linear_0"/);
  assertNear(finding.costMs, STEPS * 1.2);
  assert.equal(finding.events[0].name, "gemm");
  await onlyFinding("32-bit-products", (r) => r.kernel(FLOAT_GEMM, 2400));
  await assertClean((r) => r.kernel(FLOAT_GEMM, 2400), { name: "GeForce GTX 1080" });
});

test("TF32 is told, and is no fault", async () => {
  const explanation = await explain((r) => product(r, "float", "xmma_gemm_tf32", 400));
  assert.deepEqual([explanation.healthy, codesOf(explanation)], [true, ["32-bit-products"]]);
});

test("32-bit products cost nothing while the host limits", async () => {
  const { findings } = await explain((r) => {
    r.kernel(FLOAT_GEMM, 2000);
    r.scope("prepare", () => (r.now += 5000));
  });
  assert.deepEqual(findings.at(-1).code, "32-bit-products");
  assert.equal(findings.at(-1).costMs, null);
});

test("small grids, unless other kernels fill the device", async () => {
  const scan = (r, blocks) => r.kernel("my_scan", 900, { grid: [blocks, 1, 1] });
  const finding = await onlyFinding("small-grids", (r) => [goodWork(r), scan(r, 8)]);
  assert.match(finding.evidence[0], /"my_scan" .* 8 blocks/);
  await assertClean((r) => [goodWork(r), scan(r, 132)]);
  await assertClean((r) => [r.kernel("my_scan", 900, { grid: [8, 1, 1], stream: 9 }), goodWork(r)]);
});

test("runs of small kernels, which are evidence where launches limit", async () => {
  const small = (r, count, us) =>
    Array.from({ length: count }, () => r.compute("aten::add", {}, ELEMENTWISE, us));
  const finding = await onlyFinding("small-kernels", (r) => [goodWork(r), small(r, 100, 8)]);
  assert.match(finding.evidence[0], /100 kernels, and starts with "aten::add"/);
  await assertClean((r) => [goodWork(r), small(r, 20, 40)]);
  const launches = await onlyFinding("launch-bound", (r) => small(r, 100, 1));
  assert.match(launches.evidence.join(" "), /100 of 100 kernels .* could be fused/);
});

test("pageable copies are told once", async () => {
  const copying = (memory, us) => (r) => [
    r.copy(`Memcpy HtoD (${memory} -> Device)`, us),
    goodWork(r),
  ];
  const { findings } = await explain(copying("Pageable", 70));
  assert.deepEqual(codesOf({ findings }), ["pageable-copies"]);
  assertNear(findings[0].costMs, STEPS * 0.07);
  await assertClean(copying("Pinned", 70));
  const input = await onlyFinding("input-bound", copying("Pageable", 700));
  assert.match(input.evidence.join(" "), /pageable memory/);
});

test("ops far from their roof, but not those that memory limits", async () => {
  const finding = await onlyFinding("far-from-roof", (r) =>
    product(r, "c10::Half", HALF_GEMM, 1390),
  );
  assert.match(
    finding.evidence[0],
    /"aten::mm" \[\[4096,4096\],\[4096,4096\]\] .* 10(\.0)?% of its roof/,
  );
  const vector = inputs("c10::Half", [1, 32768], [32768, 32768]);
  await assertClean((r) => r.compute("aten::mm", vector, HALF_GEMM, 800));
});

test("ResNet in 32 bits on a V100 is not healthy", needsSharedProfiles, () =>
  using(sharedProfile("public/kineto-v100-2024-nanosecond.json.gz"), async (trace) => {
    const { healthy, findings } = await trace.explain();
    assert.deepEqual([healthy, findings[0].code], [false, "32-bit-products"]);
  }),
);
