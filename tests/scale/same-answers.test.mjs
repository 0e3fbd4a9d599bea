/** However a run is shared among threads, and whether or not it is reopened, it says the same. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { cacheUsage, open } from "tracelane";
import { generateProfile } from "../../bench/generate/index.mjs";
import { saved } from "../formats/support/reading.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { importSource } from "../support/source.mjs";
import { tempDir } from "../support/temp.mjs";
import { answersOf, newCache, openNoting, runFolder, settle } from "./support/answers.mjs";

delete process.env.TRACELANE_CACHE;

async function checkAllWays(source, threads, options = {}) {
  await settle();
  const expected = await answersOf(source, { ...options, threads: 1, cache: false });
  const cache = newCache();
  assert.deepEqual(await answersOf(source, { ...options, threads, cache }), expected);
  const { answers, totalBytes } = await openNoting(source, { ...options, cache });
  assert.equal(totalBytes, (await cacheUsage(cache)).sizeBytes);
  assert.deepEqual(answers, expected);
  return expected;
}

for (let seed = 1; seed <= 8; seed++) {
  test(`a simulated run, seed ${seed}`, () => checkAllWays(runFolder(seed).folder, 2 + (seed % 3)));
}

test("recorded and generated XSpaces, with their programs", async () => {
  await checkAllWays(fixture("recorded/jax-two-hosts"), 2);
  const folder = tempDir();
  for (const host of [0, 1, 2])
    generateProfile(join(folder, `host${host}.xplane.pb`), {
      format: "xspace",
      events: 20_000,
      host,
    });
  await checkAllWays(folder, 3);
});

test("some hosts, and a range", async () => {
  const { folder } = runFolder(2);
  await checkAllWays(folder, 2, { hosts: ["rank 1"] });
  await checkAllWays(folder, 2, { startMs: 50, endMs: 300 });
});

test("a file that a helper cannot read gets the note that it always gets", async () => {
  const { paths } = runFolder(1);
  const broken = saved("rank9.json", `{"traceEvents": [{"args": ${"[".repeat(300)}`);
  const { info } = await checkAllWays([...paths, broken], paths.length + 1);
  assert.ok(info.notes.some(({ code }) => code === "host-unreadable"));
});

test("real profiles of different writers, opened together", needsSharedProfiles, async () => {
  const names = ["vllm-decode-full-graph", "torch-compile-triton", "ray-timeline"];
  const paths = names.map((name) => sharedProfile("workloads", `${name}.json.gz`));
  await checkAllWays([...paths, sharedProfile("workloads/torch-memory-snapshot-small.pickle")], 4);
});

test("threads are shared out by size, and none starts for a small run", async () => {
  const { shareOut } = await importSource("js/engine/worker/helpers/shares.ts");
  const GB = 1e9;
  assert.deepEqual(shareOut([GB, GB, GB], GB, { cores: 2 }), [1, 0, 1]);
  assert.deepEqual(shareOut([GB, GB, GB], GB, { cores: 16 }), [1, 2, 3]);
  assert.deepEqual(shareOut([GB, GB], GB, { cores: 1 }), [0, 0]);
  assert.deepEqual(shareOut([1e6, 1e6], 1e6, { cores: 16 }), [0, 0]);
  assert.deepEqual(shareOut([1e6, 1e6], 1e6, { cores: 1, threads: 3 }), [1, 2]);
  await assert.rejects(open(new Uint8Array(1), { threads: 0 }), { code: "invalid-argument" });
});
