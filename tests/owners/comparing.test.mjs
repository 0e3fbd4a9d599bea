/** Comparing runs whose kernels have nothing in common. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { diff } from "tracelane";
import { assertNear, using } from "../analysis/support/tables.mjs";
import { runCli } from "../support/cli.mjs";
import { needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { transformer } from "./support/transformer.mjs";
import { MI300X } from "./support/recorder.mjs";

const compare = (a, b) => using(a, (first) => using(b, (second) => diff(first, second)));
const figuresOf = ({ name, a, b, status }) => [
  name,
  Math.round(1e3 * a),
  Math.round(1e3 * b),
  status,
];

test("runs on different hardware match by family, by shape and by module", async () => {
  const changes = await compare(transformer(), transformer({ device: MI300X, attentionUs: 300 }));
  assert.match(
    changes.summary,
    /^On other hardware \(AMD Instinct MI300X against NVIDIA H100.*attention, 3\.0 times slower/,
  );
  assert.doesNotMatch(changes.summary, /attn_fwd|flash/);
  assert.deepEqual(figuresOf(changes.deviceTime), ["Device time", 600, 1000, "changed"]);
  assert.deepEqual(changes.families.map(figuresOf), [
    ["attention", 200, 600, "changed"],
    ["product", 400, 400, "noise"],
  ]);
  assert.deepEqual(changes.shapes.map(figuresOf), [
    ["aten::scaled_dot_product_attention [[1,8,64,64]]", 200, 600, "changed"],
    ["aten::linear [[64,512],[512,512]]", 400, 400, "noise"],
  ]);
  assert.deepEqual(figuresOf(changes.modules[0]), ["Layer/Attention", 200, 600, "changed"]);
});

test("on the same hardware the step's time leads, and the family follows", async () => {
  const { summary } = await compare(transformer(), transformer({ attentionUs: 150 }));
  assert.match(summary, /^B's time from step to step .*flash_fwd_kernel.*attention, 50% slower/);
});

test("what only one run recorded is not compared", async () => {
  const changes = await compare(transformer(), transformer({ detailed: false }));
  assert.deepEqual(changes.modules, []);
  assert.deepEqual(changes.shapes.map(({ name, status }) => [name, status]).sort(), [
    ["aten::linear", "noise"],
    ["aten::scaled_dot_product_attention", "noise"],
  ]);
});

test("BERT on an H100 against an MI300X", needsSharedProfiles, async () => {
  const paths = ["h100", "mi300x"].map((name) =>
    sharedProfile(`public/kineto-${name}-2025-bert-small.json.gz`),
  );
  const { deviceTime, families, ops } = await compare(...paths);
  assertNear(deviceTime.a, 0.3094);
  assert.deepEqual(figuresOf(families[0]), ["attention", 37, 114, "changed"]);
  assert.equal(ops[0].name, "aten::_flash_attention_forward");
  const [headline] = (await runCli(["diff", ...paths])).stdout.split("\n");
  assert.match(headline, /attention, 3\.0 times slower/);
  assert.doesNotMatch(headline, /LaunchKernel/);
});
