/** TensorFlow's own converter reads our XSpace. Its timeline is a legacy Trace, which we open. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "tracelane";
import { ensurePython } from "../../scripts/setup/conda.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { torchLikeTrace } from "./sample.mjs";

const keras = fixture("recorded/tf-keras-input-bound/host0.xplane.pb");
const sources = { keras, torch: torchLikeTrace() };
if (!needsSharedProfiles.skip)
  sources.h100 = sharedProfile("public/kineto-h100-2025-bert-small.json.gz");

const folder = tempDir();
const exportOf = (name) => join(folder, `${name}.xplane.pb`);
for (const [name, source] of Object.entries(sources)) {
  const trace = await open(source);
  await writeFile(exportOf(name), trace.export({ format: "xspace" }));
  await trace.close();
}
const paths = [keras, ...Object.keys(sources).map(exportOf)];
const converted = JSON.parse(
  execFileSync(ensurePython("tensorflow"), [join(import.meta.dirname, "convert.py"), ...paths], {
    maxBuffer: Infinity,
    stdio: "pipe",
  }),
);

const timelineOf = (path) => Buffer.from(converted[path].trace_viewer, "hex");

async function totalsOf(source) {
  const trace = await open(source);
  const rows = await trace.statistics();
  await trace.close();
  return new Map(rows.map(({ name, count, totalMs }) => [name, [count, totalMs]]));
}

test("an exported XSpace gives the timeline of its original", async () => {
  const expected = await totalsOf(timelineOf(keras));
  assert.ok(expected.has("train 5"), "the converter finds the steps");
  assert.deepEqual(await totalsOf(timelineOf(exportOf("keras"))), expected);
});

for (const name of Object.keys(sources).filter((name) => name !== "keras")) {
  test(`the XSpace of a PyTorch trace shows all its CPU and GPU work (${name})`, async () => {
    const shown = await totalsOf(timelineOf(exportOf(name)));
    const expected = await totalsOf(sources[name]);
    assert.ok(expected.size > 5);
    for (const [event, totals] of expected) assert.deepEqual(shown.get(event), totals, event);
  });
}
