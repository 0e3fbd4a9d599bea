/** Nothing that happens to the cache or to a source gives a wrong answer. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cacheUsage, clearCache, open } from "tracelane";
import { using } from "../analysis/support/tables.mjs";
import { saved } from "../formats/support/reading.mjs";
import { cliJson, runCli } from "../support/cli.mjs";
import { root } from "../support/profiles.mjs";
import { regularTrace } from "../support/traces.mjs";
import { answersOf, newCache, openNoting, runFolder, settle } from "./support/answers.mjs";

delete process.env.TRACELANE_CACHE;

const entriesOf = ({ folder }) => fs.readdirSync(folder).map((name) => join(folder, name));
const summary = async (trace) =>
  (await trace.statistics()).map(({ name, totalMs }) => [name, totalMs]);

async function source(events = 60_000) {
  const path = saved("trace.json", regularTrace(events));
  await settle();
  return path;
}

/** What it holds, and whether that came from the cache. */
async function read(path, cache) {
  const { answers, totalBytes } = await openNoting(path, { cache }, summary);
  return { answers, isHit: totalBytes !== fs.statSync(path).size };
}

test("an entry is private, and can be counted and cleared", async () => {
  const [path, cache] = [await source(), newCache()];
  const first = await read(path, cache);
  assert.deepEqual([first.isHit, await read(path, cache)], [false, { ...first, isHit: true }]);
  const modes = [cache.folder, ...entriesOf(cache)].map((each) => fs.statSync(each).mode & 0o777);
  assert.deepEqual(modes, [0o700, 0o600]);

  const env = { TRACELANE_CACHE: cache.folder };
  assert.equal((await cliJson(["cache", "--json"], { env })).entries, 1);
  const other = saved("notes.txt", "mine", cache.folder);
  assert.match((await runCli(["cache", "--clear"], { env })).stdout, /^0 profiles/);
  assert.deepEqual(entriesOf(cache), [other]);
});

test("what was done to an open trace is not in its entry", async () => {
  const [{ folder }, cache] = [runFolder(3), newCache()];
  await settle();
  const change = (trace) =>
    Promise.all([
      trace.align({ method: "manual", host: 1, offsetMs: 77 }),
      trace.addTrack("mine", [{ event: 0 }]),
      trace.explain(),
    ]);
  await using(folder, change, { cache });
  assert.equal((await cacheUsage(cache)).entries, 1);
  assert.deepEqual(await answersOf(folder, { cache }), await answersOf(folder, { cache: false }));
});

test("a source that changes is read again, even with its old size and time", async () => {
  const [path, cache] = [await source(), newCache()];
  fs.utimesSync(path, 1e9, 1e9);
  await settle();
  await read(path, cache);
  fs.writeFileSync(path, fs.readFileSync(path, "utf8").replaceAll('"op 7"', '"op Z"'));
  fs.utimesSync(path, 1e9, 1e9);
  await settle();
  const { answers, isHit } = await read(path, cache);
  assert.deepEqual([isHit, answers.some(([name]) => name === "op Z")], [false, true]);
});

test("a damaged, cut, lengthened or misplaced entry is replaced", async () => {
  const [path, cache, otherCache] = [await source(), newCache(), newCache()];
  const { answers } = await read(path, cache);
  await read(await source(100), otherCache);
  const [entry] = entriesOf(cache);
  const whole = fs.readFileSync(entry);
  const flipped = (at) => whole.with(at, whole[at] ^ 4);
  const firstFrameBytes = 16 + whole.readUInt32LE(0);
  assert.ok(firstFrameBytes < whole.length);
  for (const bytes of [
    ...[0, 5, 9, 20, whole.length >> 1, whole.length - 1].map(flipped),
    ...[0, 7, firstFrameBytes, whole.length - 1].map((size) => whole.subarray(0, size)),
    whole.subarray(firstFrameBytes),
    Buffer.concat([whole, whole]),
    fs.readFileSync(entriesOf(otherCache)[0]),
  ]) {
    fs.writeFileSync(entry, bytes);
    assert.deepEqual(await read(path, cache), { answers, isHit: false });
  }
  assert.deepEqual(await read(path, cache), { answers, isHit: true });
});

test("an entry that is damaged while it is open ends the trace, and is removed", async () => {
  const [path, cache] = [await source(), newCache()];
  const { answers } = await read(path, cache);
  const trace = await open(path, { cache, residentBytes: 0 });
  const [entry] = entriesOf(cache);
  fs.writeFileSync(entry, Buffer.alloc(fs.statSync(entry).size), { flag: "r+" });
  await assert.rejects(trace.statistics(), { code: "worker-crashed", message: /cache is damaged/ });
  await assert.rejects(trace.steps(), { code: "worker-crashed" });
  assert.deepEqual(await read(path, cache), { answers, isHit: false });
});

/** Opens the path in a process of its own, under a shell's limits, and then runs `then`. */
function openElsewhere(path, cache, then, limits = "") {
  const script = `import { open } from "tracelane";
    const trace = await open(${JSON.stringify(path)}, { cache: ${JSON.stringify(cache)} });
    console.log(trace.info.events); ${then}`;
  const command = `${limits} exec "$0" --input-type=module -e "$1"`;
  return spawnSync("sh", ["-c", command, process.execPath, script], {
    cwd: root,
    encoding: "utf8",
  });
}

test("a write that is killed, or refused room, leaves no entry", async () => {
  const [path, cache] = [await source(400_000), newCache()];
  const refused = openElsewhere(path, cache, "await trace.close()", "trap '' XFSZ; ulimit -f 100;");
  assert.deepEqual([refused.status, refused.stdout, entriesOf(cache)], [0, "400000\n", []]);

  const whileWriting = `const { readdirSync } = await import("node:fs");
    while (readdirSync(${JSON.stringify(cache.folder)}).length === 0);
    process.kill(process.pid, "SIGKILL");`;
  assert.equal(openElsewhere(path, cache, whileWriting).signal, "SIGKILL");
  assert.deepEqual((await read(path, cache)).answers, (await read(path, false)).answers);
});

test("several loads at once leave one whole entry", async () => {
  const [path, cache] = [await source(), newCache()];
  const [{ answers }, ...others] = await Promise.all([1, 2, 3].map(() => read(path, cache)));
  for (const other of others) assert.deepEqual(other.answers, answers);
  assert.deepEqual(
    [entriesOf(cache).length, await read(path, cache)],
    [1, { answers, isHit: true }],
  );
});

test("the least recently used entries go first, and old ones go anyway", async () => {
  const [a, b, c] = [await source(), await source(), await source()];
  const cache = newCache();
  await read(a, cache);
  cache.maxBytes = 2.5 * (await cacheUsage(cache)).sizeBytes;
  for (const path of [b, a, c]) await read(path, cache);
  assert.deepEqual([(await read(a, cache)).isHit, (await read(c, cache)).isHit], [true, true]);
  assert.equal(entriesOf(cache).length, 2);

  for (const entry of entriesOf(cache)) fs.utimesSync(entry, 1e9, 1e9);
  assert.equal((await read(b, cache)).isHit, false);
  assert.equal(entriesOf(cache).length, 1);

  await clearCache(cache);
  await read(a, { ...cache, maxBytes: 1000 });
  assert.deepEqual(entriesOf(cache), []);
});

test("it keeps nothing of a quick load or of bytes, when it is off, or where others can write", async (t) => {
  const [path, cache] = [await source(), newCache()];
  await read(path, { ...cache, minLoadMs: 600_000 });
  await (await open(fs.readFileSync(path), { cache })).close();
  fs.chmodSync(cache.folder, 0o777);
  await read(path, cache);
  fs.chmodSync(cache.folder, 0o700);
  t.after(() => delete process.env.TRACELANE_CACHE);
  process.env.TRACELANE_CACHE = "off";
  await read(path, cache);
  assert.deepEqual(entriesOf(cache), []);
});
