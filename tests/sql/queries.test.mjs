/** What a query gives, and what it refuses. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { torchLikeTrace } from "../export/sample.mjs";
import { fixture } from "../support/profiles.mjs";
import { chromeTrace, regularTrace, slice } from "../support/traces.mjs";
import { smallGridJob } from "./planted-jobs.mjs";
import { cellsOf, opened, valueOf } from "./support.mjs";

const torch = await opened(torchLikeTrace());
const ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
const upTo = (last) => ENDLESS.replace("FROM n)", `FROM n WHERE i < ${last})`);

test("every typed table has the same rows in SQL", async () => {
  const others = [
    "recorded/jax-two-hosts",
    "recorded/tf-keras-input-bound",
    "misread/out-of-memory.json",
  ];
  for (const trace of [
    torch,
    ...(await Promise.all(others.map((path) => opened(fixture(path))))),
  ]) {
    for (const { name } of await trace.tables()) {
      const table = await trace.table(name, { limit: 500 });
      const { columns, rows } = await trace.sql(`SELECT * FROM ${name} LIMIT 500`);
      const shape = ({ id, unit }) => `${id} ${unit}`;
      assert.deepEqual(columns.map(shape), table.columns.map(shape), name);
      for (const row of table.rows) {
        for (const id of ["step", "step_kind"]) if (row[id] === "") row[id] = null;
      }
      assert.deepEqual(rows, table.rows, name);
    }
  }
});

test("hosts, tracks, counters and links say what the file does", async () => {
  assert.deepEqual(await cellsOf(torch, "SELECT id, devices, format FROM hosts"), [[0, 1, "json"]]);
  assert.deepEqual(
    await cellsOf(
      torch,
      `SELECT DISTINCT e.name FROM events e JOIN tracks t ON t.id = e.track_id
       WHERE t.role = 'stream' ORDER BY 1`,
    ),
    [["gemm"], ["overlapping"]],
  );
  assert.deepEqual(
    await cellsOf(torch, "SELECT track, time_ms, value FROM counters WHERE name = 'waiting'"),
    [0, 1, 2].map((n) => ["queue", n, n]),
  );
  assert.deepEqual(
    await cellsOf(torch, "SELECT kind, source_name, target_name, delay_ms FROM links"),
    Array(3).fill(["launch", "cudaLaunchKernel", "gemm", 0.04]),
  );
});

test("arguments read as JSON", async () => {
  const query = `SELECT args ->> 'correlation', args ->> '$."Input Dims"[0][0]', args ->> 'fused'
    FROM events WHERE step_number = 1 AND name IN ('aten::mm', 'gemm') ORDER BY name`;
  assert.deepEqual(await cellsOf(torch, query), [
    [null, 8, 1],
    [1, null, null],
  ]);
});

test("percentiles are aggregates, over groups and windows", async () => {
  const from = "FROM (SELECT value AS x FROM json_each('[40, null, 10, 20, 100]'))";
  assert.deepEqual(
    await cellsOf(
      torch,
      `SELECT median(x), percentile(x, 0), percentile(x, 90), percentile_cont(x, 1),
         percentile_disc(x, 0.5), percentile_disc(x, 0.51), round(stddev(x), 4) ${from}`,
    ),
    [[30, 10, 82, 100, 20, 40, 40.3113]],
  );
  const moving = await cellsOf(torch, `SELECT median(x) OVER (ROWS 2 PRECEDING) ${from}`);
  assert.deepEqual(moving.flat(), [40, 40, 25, 15, 20]);
  assert.equal(await valueOf(torch, `SELECT median(x) ${from} WHERE x > 100`), null);
  await assert.rejects(torch.sql(`SELECT percentile(x, 101) ${from}`), /from 0 to 100/);
  await assert.rejects(torch.sql("SELECT median(name) FROM events"), /takes numbers/);
});

test("parameters are bound, and stay values", async () => {
  const hostile = "x' OR 1=1 --\0é";
  assert.deepEqual(await cellsOf(torch, "SELECT ?, ?, ?, ?", [hostile, 1.5, true, null]), [
    [hostile, 1.5, 1, null],
  ]);
  const named = "SELECT count(*) FROM events WHERE name = :name AND duration_ms > $least";
  assert.equal(await valueOf(torch, named, { parameters: { name: "gemm", $least: 0.1 } }), 3);
  assert.equal(await valueOf(torch, named, { parameters: { name: hostile, least: 0 } }), 0);
  await assert.rejects(torch.sql(named, { parameters: { name: "a" } }), {
    code: "invalid-query",
    offset: named.indexOf("$least"),
  });
  await assert.rejects(torch.sql("SELECT ?", [1, 2]), { code: "invalid-argument" });
  await assert.rejects(torch.sql("SELECT ?", [[1]]), { code: "invalid-argument" });
});

test("a result keeps units, long integers, and columns of one name", async () => {
  const { columns, rows } = await torch.sql(
    `SELECT a.id, b.id, a.duration_ms AS d, 2 AS total_ms, 9007199254740993 AS big, x'00ff' AS raw
     FROM events a JOIN events b ON b.id = 1 WHERE a.id = 0`,
  );
  assert.deepEqual(
    columns.map(({ id, unit }) => `${id} ${unit}`),
    ["id event", "id_2 event", "d ms", "total_ms ms", "big text", "raw text"],
  );
  assert.deepEqual(rows, [
    { id: 0, id_2: 1, d: 0.9, total_ms: 2, big: "9007199254740993", raw: "00FF" },
  ]);
});

test("limit, sort and step shape the answer, and CSV keeps text as text", async () => {
  const first = await torch.sql(`${ENDLESS} SELECT i FROM n`, { limit: 2 });
  assert.deepEqual([first.rows, first.truncated], [[{ i: 1 }, { i: 2 }], true]);
  assert.equal((await torch.sql("VALUES (1), (2)", { limit: 2 })).truncated, false);
  const longest = { sort: "duration_ms", descending: true, limit: 1 };
  assert.equal(await valueOf(torch, "SELECT name, duration_ms FROM events", longest), "fetch");
  for (const step of [1, "ProfilerStep#1"]) {
    const query = "SELECT step FROM events UNION SELECT name FROM steps";
    assert.deepEqual(await cellsOf(torch, query, { step }), [["ProfilerStep#1"]]);
  }
  await assert.rejects(torch.sql("SELECT 1", { step: 9 }), /There is no step/);
  assert.equal(
    await torch.sqlCsv(`SELECT '=1+1' AS "a,b", -2.5 AS n, NULL AS none, 'x"y' AS q`),
    `"a,b",n,none,q\n'=1+1,-2.5,,"x""y"\n`,
  );
});

test("an empty table says why", async () => {
  const { rows, notes } = await torch.sql("SELECT * FROM memory_peaks");
  assert.deepEqual(rows, []);
  assert.match(notes.join(), /memory_peaks has no rows/);
});

test("a table with only its unassigned time is not called empty", async () => {
  const trace = await opened(smallGridJob);
  const { rows, notes } = await trace.sql("SELECT * FROM source_lines");
  assert.equal(rows.length, 1);
  assert.match(notes.join(), /source_lines lacks its data/);
  assert.match((await trace.sql("SELECT * FROM lateness")).notes.join(), /no rows.*one rank/);
});

test("rates follow the hardware that is chosen", async () => {
  const trace = await opened(smallGridJob);
  const query = "SELECT fp16_flops_per_s FROM hardware";
  assert.notEqual(await valueOf(trace, query), 5e12);
  await trace.setHardware({ peakTeraflops: { fp16: 5 } });
  assert.equal(await valueOf(trace, query), 5e12);
});

test("times follow a host that has moved", async () => {
  const trace = await opened(fixture("recorded/jax-two-hosts"));
  const query = `SELECT (SELECT min(start_ms) FROM steps WHERE host = 'host1'),
    (SELECT min(start_ms) FROM events WHERE host = 'host1' AND step_number = 102)`;
  const [before] = await cellsOf(trace, query);
  const { offsetMs } = trace.info.hosts[1];
  await trace.align({ method: "manual", host: 1, offsetMs: offsetMs + 500 });
  const moved = trace.info.hosts[1].offsetMs - offsetMs;
  const [after] = await cellsOf(trace, query);
  assert.ok(moved > 400);
  for (const i of [0, 1]) assert.ok(Math.abs(after[i] - before[i] - moved) < 1e-6);
});

test("an error points at its place", async () => {
  const faults = [
    ["SELECT 'é😀',\n  nmae FROM events", "nmae", /^Line 2, column 3: no such column.* self_ms/],
    ["SELECT 'evnts' /* evnts */ FROM evnts AS e", "evnts AS", /The tables are .*events/],
    ["SELECT name FROM events WHERE ORDER BY 1", "ORDER", /syntax error/],
    ['SELECT * FROM events WHERE name = "gemm"', '"gemm"', /single quotes/],
    ["SELECT mean(duration_ms) FROM events", "mean", /no such function/],
    ["SELECT 1; SELECT 2", "SELECT 2", /one statement/],
  ];
  for (const [query, place, message] of faults) {
    const expected = { code: "invalid-query", offset: query.indexOf(place), message };
    await assert.rejects(torch.sql(query), expected);
  }
  await assert.rejects(torch.sql(" -- nothing"), /empty/);
  assert.equal(await valueOf(torch, "SELECT 1; -- done\n;"), 1);
});

test("a query only reads", async () => {
  const refused = [
    "DELETE FROM events",
    "WITH t AS (SELECT 1) UPDATE events SET name = 'x'",
    "WITH t AS (SELECT 1) UPDATE sqlite_master SET name = 'x'",
    "/* */ CREATE TEMP TABLE t(a)",
    "CREATE VIEW v AS SELECT 1",
    "ATTACH ':memory:' AS other",
    "VACUUM INTO 'copy.db'",
    "PRAGMA writable_schema = ON",
    "EXPLAIN PRAGMA hard_heap_limit = 0",
    "SELECT * FROM pragma_database_list",
    "SELECT load_extension('x')",
    "SELECT readfile('package.json')",
    "SAVEPOINT s",
  ];
  for (const query of refused)
    await assert.rejects(torch.sql(query), { code: "invalid-query" }, query);
});

test("long queries let other calls through, and can be cancelled", async () => {
  const trace = await opened(regularTrace(20_000));
  const endless = [
    `${ENDLESS} SELECT count(*) FROM n`,
    "SELECT count(*) FROM events a, events b, events c WHERE a.self_ms + b.self_ms < c.self_ms",
    "SELECT a.id FROM events a, events b ORDER BY a.start_ms * b.start_ms",
  ];
  await trace.sql("SELECT 1");
  const stop = new AbortController();
  const running = endless.map((query) =>
    assert.rejects(trace.sql(query, { signal: stop.signal }), { code: "cancelled" }),
  );
  for (let i = 0; i < 5; i++) {
    const view = await trace.view({ startMs: 0, endMs: 1, pixels: 100 });
    assert.ok(view.slices.id.length > 0);
  }
  assert.equal(await valueOf(trace, "SELECT count(*) FROM events"), 20_000);
  stop.abort();
  await Promise.all(running);
  // This waits for every earlier call, so it would hang on one that still ran.
  await trace.align({ method: "manual", host: 0, offsetMs: 0 });
});

test("a sort that spills, across many pauses, is right", async () => {
  const query = `${upTo(200_000)} SELECT count(*), sum(x < before) FROM (
    SELECT x, lag(x) OVER (ORDER BY x) AS before
    FROM (SELECT printf('%09d-%.40c', i * 7919 % 200003, 'x') AS x FROM n))`;
  assert.deepEqual(await cellsOf(torch, query), [[200_000, 0]]);
});

test("a query that outgrows its memory fails alone", async () => {
  const before = await torch.memoryBytes();
  const hungry = [
    `${ENDLESS} SELECT i, zeroblob(5000) FROM n`,
    `${ENDLESS} SELECT zeroblob(5000) || i AS x FROM n ORDER BY -i`,
    `${ENDLESS} SELECT count(DISTINCT hex(randomblob(500))) FROM n`,
    `${ENDLESS} SELECT median(i) FROM n`,
  ];
  const neighbour = valueOf(torch, `${upTo(2_000_001)} SELECT median(i) FROM n`);
  for (const query of hungry) {
    const expected = { code: "out-of-memory", message: /query needs more than 8/ };
    await assert.rejects(torch.sql(query, { maxMemoryBytes: 8 << 20 }), expected, query);
  }
  assert.equal(await neighbour, 1_000_001);
  assert.equal(await torch.memoryBytes(), before);
  await assert.rejects(torch.sql("SELECT zeroblob(1e9)"), /too big/);
  await assert.rejects(torch.sql(`SELECT ${"(".repeat(50_000)}1`), { code: "invalid-query" });
  assert.equal(await valueOf(torch, "SELECT count(*) FROM steps"), 3);
});

test("SQLite is read for the first query, and a failure to read it spoils nothing else", async () => {
  const trace = await opened(regularTrace(3), { assets: { sqlWasm: fixture("no-such.wasm") } });
  await assert.rejects(trace.sql("SELECT 1"), {
    code: "engine-unavailable",
    message: /assets\.sqlWasm/,
  });
  assert.equal((await trace.search("op")).total, 3);
});

test("an added track holds its spans, and is in nothing that does not name it", async () => {
  const trace = await opened(chromeTrace([slice("a", 0, 1000), slice("b", 2000, 1000)]));
  const track = await trace.addTrack("rows", [
    { startMs: 1, durationMs: 1.5, name: "gap", args: { why: "idle" } },
    { event: 1 },
  ]);
  const { hits } = await trace.search("", { tracks: [track.id] });
  assert.deepEqual(
    hits.map(({ name, startMs, durationMs, row }) => [name, startMs, durationMs, row]),
    [
      ["gap", 1, 1.5, 0],
      ["b", 2, 1, 1],
    ],
  );
  assert.deepEqual((await trace.event(hits[0].id)).args, { why: "idle" });
  assert.ok((await trace.tracks()).every(({ id }) => id !== track.id));
  assert.equal(await valueOf(trace, "SELECT count(*) FROM events"), 2);
  for (const spans of [[], [{ name: "no time" }], [{ startMs: -1 }], [{ event: 99 }]])
    await assert.rejects(trace.addTrack("rows", spans), { code: "invalid-argument" });
});
