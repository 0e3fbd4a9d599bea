/** However a run is shared among threads, paged or reopened, it says the same. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { cacheUsage, open } from "tracelane";
import { generateProfile } from "../../bench/generate/index.mjs";
import { saved } from "../formats/support/reading.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { importSource } from "../support/source.mjs";
import { tempDir } from "../support/temp.mjs";
import { chromeTrace, slice } from "../support/traces.mjs";
import { answersOf, newCache, openNoting, runFolder, settle } from "./support/answers.mjs";

delete process.env.TRACELANE_CACHE;

const BUDGETS_BYTES = [0, undefined, 200_000];
let turn = 0;

async function checkAllWays(source, threads, options = {}) {
  await settle();
  const expected = await answersOf(source, { ...options, threads: 1, cache: false });
  // From no room at all, where every page leaves as soon as it is let go, to room for all.
  const [first, second] = [0, 1].map(() => BUDGETS_BYTES[turn++ % BUDGETS_BYTES.length]);
  const cache = newCache();
  const written = await answersOf(source, { ...options, threads, cache, residentBytes: first });
  assert.deepEqual(written, expected);
  const { answers, totalBytes } = await openNoting(source, {
    ...options,
    cache,
    residentBytes: second,
  });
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

test("one file in parts, whatever lies at the cuts", async () => {
  for (const seed of [1, 2, 3]) await checkAllWays(runFolder(seed).paths[0], 2 + seed);
  for (const format of ["json", "xspace"]) {
    const path = join(tempDir(), `generated.${format === "json" ? "json" : "xplane.pb"}`);
    generateProfile(path, { format, events: 12_000 });
    await checkAllWays(path, 4);
    const bytes = readFileSync(path);
    const late = Math.round(0.7 * bytes.length);
    await checkAllWays(saved("cut", bytes.subarray(0, late + 999)), 3);
    await checkAllWays(saved("damaged", bytes.fill(0xff, late, late + 40)), 3);
  }
  // Only reading from the start shows that these are no events.
  const lookalikes = Array.from({ length: 4000 }, (_, ts) => slice("inner", ts, 1));
  const events = Array.from({ length: 6000 }, (_, ts) => slice("outer", ts, 1));
  events.splice(2000, 0, slice("holder", 5, 1, { args: { lookalikes } }));
  const { info } = await checkAllWays(saved("nested.json", chromeTrace(events)), 5);
  assert.equal(info.events, events.length);
});

test("real files in parts", needsSharedProfiles, async () => {
  for (const name of ["torch-compile-triton", "vllm-decode-full-graph"]) {
    const bytes = gunzipSync(readFileSync(sharedProfile("workloads", `${name}.json.gz`)));
    await checkAllWays(saved(`${name}.json`, bytes), 3);
  }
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
  const { cutPlaces, shareOut } = await importSource("js/engine/worker/helpers/shares.ts");
  const FILE = 2e8;
  assert.deepEqual(shareOut([FILE, FILE, FILE], FILE, { cores: 2 }), [1, 0, 1]);
  assert.deepEqual(shareOut([FILE, FILE, FILE], FILE, { cores: 16 }), [1, 2, 3]);
  assert.deepEqual(shareOut([FILE, FILE], FILE, { cores: 1 }), [0, 0]);
  assert.deepEqual(shareOut([5e8, 5e8, 5e8], 5e8, { cores: 16 }), [1, 0, 1]);
  assert.deepEqual(shareOut([2e9], 2e9, { cores: 16 }), [0]);
  assert.deepEqual(shareOut([1e6, 1e6], 1e6, { cores: 16 }), [0, 0]);
  assert.deepEqual(shareOut([1e6, 1e6], 1e6, { cores: 1, threads: 3 }), [1, 2]);
  assert.deepEqual(cutPlaces(5e7, { cores: 16 }), []);
  assert.equal(cutPlaces(4e8, { cores: 2 }).length, 1);
  assert.equal(cutPlaces(3e9, { cores: 2 }).length, 11);
  await assert.rejects(open(new Uint8Array(1), { threads: 0 }), { code: "invalid-argument" });
});
