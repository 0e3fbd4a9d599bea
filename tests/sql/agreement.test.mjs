/** Queries agree with DuckDB over the Parquet export, and with sums from the file's own JSON. */

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { torchLikeTrace } from "../export/sample.mjs";
import { queryDuckDb } from "../support/duckdb.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { bytesOf } from "../support/traces.mjs";
import { cellsOf, opened } from "./support.mjs";

/** The same text runs in both. Each is ordered by all that it groups by. */
const QUESTIONS = [
  `SELECT name, count(*), sum(duration_ms), sum(self_ms), median(duration_ms), max(depth)
   FROM events GROUP BY name ORDER BY name`,
  `SELECT host, step, step_kind, count(*), min(start_ms) FROM events WHERE step IS NOT NULL
   GROUP BY host, step, step_kind ORDER BY host, step, step_kind`,
  `SELECT p.name, count(*), sum(c.duration_ms) FROM events c JOIN events p ON p.id = c.parent
   GROUP BY p.name ORDER BY p.name`,
  `SELECT k.op, k.module, count(*), sum(k.start_ms - l.start_ms)
   FROM events k JOIN events l ON l.id = k.launch GROUP BY k.op, k.module ORDER BY k.op, k.module`,
  `SELECT category, count(args ->> 'correlation'), count(args ->> 'hlo_op') FROM events
   WHERE duration_ms > 0.0100005 GROUP BY category ORDER BY category`,
];
const IN_MILLISECONDS = `WITH events AS (SELECT *, start_ps / 1e9 AS start_ms,
  duration_ps / 1e9 AS duration_ms, self_ps / 1e9 AS self_ms FROM 'export.parquet')`;

function assertClose(ours, theirs, what) {
  assert.equal(ours.length, theirs.length, what);
  ours.forEach((row, i) =>
    row.forEach((cell, j) => {
      const other = theirs[i][j];
      const isSame =
        typeof cell === "number" && other !== null
          ? Math.abs(cell - Number(other)) <= 1e-9 * (1 + Math.abs(cell))
          : cell === other;
      assert.ok(isSame, `${what}: ${row} against ${theirs[i]}`);
    }),
  );
}

async function duckDbOver(trace, options) {
  const folder = tempDir();
  const bytes = await bytesOf(trace.export({ format: "parquet", ...options }));
  writeFileSync(join(folder, "export.parquet"), bytes);
  return async (query) => (await queryDuckDb(query, folder)).map(Object.values);
}

async function assertSameAsDuckDb(source) {
  const trace = await opened(source);
  const duckDb = await duckDbOver(trace);
  for (const query of QUESTIONS)
    assertClose(await cellsOf(trace, query), await duckDb(`${IN_MILLISECONDS} ${query}`), query);
  await trace.close();
}

async function assertSameAsJson(bytes) {
  const sums = new Map();
  for (const { ph, cat, name, dur, args } of JSON.parse(new TextDecoder().decode(bytes))
    .traceEvents) {
    if (ph !== "X" || !["kernel", "Kernel", "cpu_op", "Operator"].includes(cat)) continue;
    const [, count, ms, ids] = sums.get(name) ?? [name, 0, 0, 0];
    sums.set(name, [name, count + 1, ms + dur / 1000, ids + (args?.correlation ?? 0)]);
  }
  const trace = await opened(bytes);
  const ours = await cellsOf(
    trace,
    `SELECT name, count(*), sum(duration_ms), total(args ->> 'correlation') FROM events
     WHERE category IN ('kernel', 'Kernel', 'cpu_op', 'Operator') GROUP BY name`,
  );
  assert.ok(sums.size > 0 && ours.length === sums.size);
  assertClose(
    ours,
    ours.map(([name]) => sums.get(name)),
    "sums",
  );
  await trace.close();
}

test("a trace with every kind of event", async () => {
  await assertSameAsDuckDb(torchLikeTrace());
  await assertSameAsJson(torchLikeTrace());
});

for (const name of ["jax-two-hosts", "jax-python-tracer", "tf-keras-input-bound"])
  test(name, () => assertSameAsDuckDb(fixture("recorded", name)));

for (const name of [
  "kineto-h100-2025-bert-small.json.gz",
  "kineto-b200-2026-eager-overlapping-kernels.json.gz",
  "kineto-v100-2021-resnet50-memory.json.gz",
  "jax-tpu-v6e-2025-inference.xplane.pb",
  "tf-gpu-2020-multi-worker.xplane.pb",
]) {
  test(name, needsSharedProfiles, async () => {
    const path = sharedProfile("public", name);
    await assertSameAsDuckDb(path);
    if (name.startsWith("kineto")) await assertSameAsJson(gunzipSync(readFileSync(path)));
  });
}

test("every table reaches DuckDB with the rows that it has in SQL", async () => {
  for (const source of [torchLikeTrace(), fixture("recorded/tf-keras-input-bound")]) {
    const trace = await opened(source);
    for (const { name } of await trace.tables()) {
      const duckDb = await duckDbOver(trace, { table: name, runLabel: "tuesday" });
      const ours = await cellsOf(trace, `SELECT 'tuesday', * FROM ${name}`);
      assertClose(ours, await duckDb("SELECT * FROM 'export.parquet'"), name);
    }
  }
});

test("a table's export refuses what it cannot honour", async () => {
  const trace = await opened(torchLikeTrace());
  for (const options of [{ table: "nope" }, { format: "json" }, { startMs: 0 }, { gzip: true }]) {
    const bytes = bytesOf(trace.export({ table: "steps", ...options }));
    await assert.rejects(bytes, { code: "invalid-argument" });
  }
});
