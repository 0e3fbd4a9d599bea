/** An export reads back with the verdict of its source. A report's viewer depends on that. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { using } from "../analysis/support/tables.mjs";
import { training } from "../memory/support/snapshots.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { bytesOf, chromeTrace, slice } from "../support/traces.mjs";

async function verdictOf(trace) {
  const { summary, findings } = await trace.explain();
  return [summary, ...findings.map((finding) => finding.summary)];
}

const checkVerdict = (source, format) =>
  using(source, async (trace) => {
    const exported = await bytesOf(trace.export({ format }));
    assert.deepEqual(await using(exported, verdictOf), await verdictOf(trace));
  });

test("a snapshot, and a program alone, still say nothing of time", async () => {
  const snapshot = join(tempDir(), "snapshot.pickle");
  training("", snapshot);
  for (const format of ["json", "xspace"]) await checkVerdict(snapshot, format);
  const program = await using(fixture("recorded/jax-mlp-train"), (trace) => trace.programBytes());
  await checkVerdict({ path: "step.hlo_proto.pb", data: program }, "xspace");
});

test("a device that is known by its name stays one among several hosts", async () => {
  const named = { ph: "M", name: "process_name", pid: 9, args: { name: "Ascend Hardware" } };
  const events = [named, slice("op", 0, 10), slice("MatMul", 5, 90, { pid: 9 })];
  const ranks = [0, 1].map((rank) => ({ path: `rank${rank}.json`, data: chromeTrace(events) }));
  const exported = await using(ranks, (trace) => bytesOf(trace.export()));
  const kinds = await using(exported, ({ info }) => info.processes.map(({ kind }) => kind));
  assert.equal(kinds.filter((kind) => kind === "gpu").length, 2);
});

test("real profiles", needsSharedProfiles, async () => {
  const names = readdirSync(sharedProfile("workloads")).filter((name) => /ranks|pickle/.test(name));
  assert.ok(names.length > 2);
  for (const name of names) await checkVerdict(sharedProfile("workloads", name), "json");
});
