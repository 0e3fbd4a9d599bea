/** DuckDB reads the Parquet export, and gets the figures that Tracelane gives. */

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { seededRandom } from "../../bench/generate/random.mjs";
import { cliJson, runCli } from "../support/cli.mjs";
import { queryDuckDb } from "../support/duckdb.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { chromeTrace, slice } from "../support/traces.mjs";
import { torchLikeTrace } from "./sample.mjs";

function saved(bytes) {
  const path = join(tempDir(), "rank0.json");
  writeFileSync(path, bytes);
  return path;
}

/** Exports a profile, and gives a function that queries it as `events.parquet`. */
async function exported(path, ...flags) {
  const cwd = tempDir();
  const { status, stderr } = await runCli(["export", path, "-o", "events.parquet", ...flags], {
    cwd,
  });
  assert.equal(status, 0, stderr);
  return (sql) => queryDuckDb(sql, cwd);
}

async function assertSameAsTop(path, ...flags) {
  const query = await exported(path, ...flags);
  const rows = await query(`
    SELECT name, count(*) AS count, sum(duration_ps) AS total, sum(self_ps) AS self,
           max(duration_ps) AS max, quantile_disc(duration_ps, 0.5) AS p50
    FROM 'events.parquet' WHERE kind NOT IN ('counter', 'flow') GROUP BY name`);
  const top = await cliJson(["top", path, "--json", ...flags]);
  const picos = (ms) => BigInt(Math.round(ms * 1e9));
  assert.ok(top.length > 0);
  assert.deepEqual(
    new Map(
      rows.map(({ name, count, total, self, max, p50 }) => [
        name,
        [Number(count), total, self, max, p50],
      ]),
    ),
    new Map(
      top.map((r) => [r.name, [r.count, ...[r.totalMs, r.selfMs, r.maxMs, r.p50Ms].map(picos)]]),
    ),
  );
}

test("two hosts give the figures of top", () => assertSameAsTop(fixture("recorded/jax-two-hosts")));

test("a range that cuts through deep nesting gives the figures of top", () =>
  assertSameAsTop(fixture("recorded/jax-python-tracer"), "--start-ms", "30", "--end-ms", "60"));

test("parents that span many row groups, with overlapping children, give the figures of top", () => {
  const child = (_, i) => slice(`op ${i % 7}`, 10 * i + 1, i % 1000 === 0 ? 15 : 8);
  const parents = [slice("all", 0, 2e6), slice("half", 1, 700_008)];
  return assertSameAsTop(
    saved(chromeTrace([...parents, ...Array.from({ length: 140_000 }, child)])),
  );
});

test("overlapping kernels give the figures of top", needsSharedProfiles, () =>
  assertSameAsTop(sharedProfile("public/kineto-b200-2026-eager-overlapping-kernels.json.gz")),
);

test("a row has its run, place, step, exact times and arguments", async () => {
  const query = await exported(saved(torchLikeTrace()), "--run-label", "tuesday");
  const [{ args, track_id, id, parent, ...row }] = await query(
    "SELECT * FROM 'events.parquet' WHERE name = 'aten::mm' AND step_number = 1",
  );
  assert.deepEqual(row, {
    run: "tuesday",
    host: "rank0",
    process: "Process 1",
    track: "Thread 1",
    kind: "slices",
    derived: false,
    step: "ProfilerStep#1",
    step_number: 1n,
    name: "aten::mm",
    category: "cpu_op",
    depth: 1,
    start_ps: 1_010_000_000n,
    duration_ps: 300_500_000n,
    self_ps: 270_500_000n,
    start_unix_ns: 1_700_000_000_001_010_001n,
    launch: null,
    step_kind: "step",
    op: "aten::mm",
    module: "",
  });
  assert.equal(track_id, 0);
  const related = await query(`
    SELECT e.name, e.op FROM 'events.parquet' e LEFT JOIN 'events.parquet' l ON l.id = e.launch
    WHERE e.id = ${parent} OR l.parent = ${id} ORDER BY e.name`);
  assert.deepEqual(related, [
    { name: "ProfilerStep#1", op: "" },
    { name: "gemm", op: "aten::mm" },
  ]);
  assert.deepEqual(JSON.parse(args), {
    "Input Dims": [[8, 1], []],
    fused: true,
    note: null,
    "é\n": 'q"',
  });
});

test("times stay exact past what a double holds", async () => {
  const text =
    '[{"ph":"X","name":"a","ts":1,"dur":1},{"ph":"X","name":"b","ts":90000000001.000001,"dur":1}]';
  const query = await exported(saved(text));
  assert.deepEqual(await query("SELECT max(start_ps) AS ps FROM 'events.parquet'"), [
    { ps: 90_000_000_000_000_001n },
  ]);
});

test("derived tracks come on request, and are marked", async () => {
  const query = await exported(fixture("recorded/jax-mlp-train"), "--derived");
  const rows = await query(
    "SELECT count(*) AS n FROM 'events.parquet' WHERE derived AND track = 'Steps'",
  );
  assert.deepEqual(rows, [{ n: 20n }]);
});

test("a range without events gives an empty table", async () => {
  const query = await exported(saved(torchLikeTrace()), "--start-ms", "500");
  assert.deepEqual(await query("SELECT name FROM 'events.parquet'"), []);
});

test("times of every width and arguments of every kind come back, over several row groups", async () => {
  const random = seededRandom(7);
  const below = (limit) => Math.floor(random() * limit);
  const micros = (ps) => `${ps / 1_000_000n}.${String(ps % 1_000_000n).padStart(6, "0")}`;
  const noise = (length) => Array.from({ length }, () => below(36).toString(36)).join("");
  const values = [
    () => below(2 ** 40) - 2 ** 39,
    () => below(1000) / 8 + 0.0625,
    () => `é"\n${"long ".repeat(below(40))}`,
    () => noise(below(50) === 0 ? 400 : 5),
    () => [below(3), null],
  ];
  let startPs = 0n;
  const expected = Array.from({ length: 70_000 }, (_, i) => {
    // Each stretch has steps of its own width, from none to 48 bits, and the last ones pass 2^53.
    const bits = (i >> 7) % 49;
    const durationPs = BigInt(below(2 ** bits));
    const args = i % 11 === 0 ? {} : { same: "x", value: values[i % 5](), last: 1 };
    const row = { name: `op ${i % 5}`, start_ps: startPs, duration_ps: durationPs, args };
    startPs += durationPs + 1n;
    return row;
  });
  const events = expected.map(
    ({ name, start_ps, duration_ps, args }) =>
      `{"ph":"X","name":"${name}","ts":${micros(start_ps)},"dur":${micros(duration_ps)},"args":${JSON.stringify(args)}}`,
  );
  const baseNs = 1_700_000_000_123_456_789n;
  const query = await exported(
    saved(`{"baseTimeNanoseconds":${baseNs},"traceEvents":[${events}]}`),
  );
  const rows = await query(
    "SELECT name, start_ps, duration_ps, args, start_unix_ns FROM 'events.parquet'",
  );
  assert.ok(startPs > 2n ** 53n);
  assert.equal(rows.length, expected.length);
  rows.forEach((row, i) => {
    const start_unix_ns = baseNs + expected[i].start_ps / 1000n;
    assert.deepEqual({ ...row, args: JSON.parse(row.args) }, { ...expected[i], start_unix_ns });
  });
});

test("the footer's bounds and counts of nulls are those of the rows", async () => {
  const query = await exported(fixture("recorded/jax-two-hosts"), "--derived");
  const chunks = await query(`
    SELECT path_in_schema AS name, stats_min_value AS min, stats_max_value AS max,
           stats_null_count AS nulls, min_is_exact IS NOT false AND max_is_exact IS NOT false AS exact
    FROM parquet_metadata('events.parquet') WHERE name != 'args'`);
  assert.equal(chunks.length, 22);
  for (const { name, exact, ...stated } of chunks) {
    // A list is made from the rows, where a plain minimum could be read from the footer.
    const [{ min, max, nulls }] = await query(`
      SELECT list_min(cells)::TEXT AS min, list_max(cells)::TEXT AS max,
             len(cells) - list_count(cells) AS nulls
      FROM (SELECT list("${name}") AS cells FROM 'events.parquet')`);
    if (exact) assert.deepEqual(stated, { min, max, nulls }, name);
    else assert.ok(stated.min <= min && max <= stated.max && stated.nulls === nulls, name);
  }
});

test("bytes that are no UTF-8 are replaced, in names and in arguments", async () => {
  const event = (i) => `{"ph":"X","name":"a\xff","ts":${i},"dur":1,"args":{"l":["\xfe${i}"]}}`;
  const query = await exported(saved(Buffer.from(`[${event(1)},${event(2)}]`, "latin1")));
  assert.deepEqual(await query("SELECT name, args FROM 'events.parquet'"), [
    { name: "a\ufffd", args: '{"l":["\ufffd1"]}' },
    { name: "a\ufffd", args: '{"l":["\ufffd2"]}' },
  ]);
});
