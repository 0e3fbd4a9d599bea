/** Each constraint that goes to an index gives what a plain scan does. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { seededRandom } from "../../bench/generate/random.mjs";
import { fixture } from "../support/profiles.mjs";
import { chromeTrace, slice } from "../support/traces.mjs";
import { cellsOf, opened } from "./support.mjs";

const NAMES = ["a", "A", "ab", "b_c", "b%c", "7", "é", "É", "", "mm [1]", "gemm", "GEMM_big"];

/** Steps, nesting, overlaps, equal times, instants, counters and async spans. */
function randomHost(random) {
  const below = (count) => Math.floor(random() * count);
  const events = [0, 1, 2, 3].map((n) => slice(`ProfilerStep#${n}`, 1000 * n, 900));
  const name = () => NAMES[below(below(NAMES.length) + 1)];
  const fill = (tid, from, to) => {
    for (let at = from + below(3); at < to;) {
      const length = below(Math.min(to - at, 120));
      events.push(slice(name(), at, length, { tid, cat: ["x", "y", ""][below(3)] }));
      if (length > 8) fill(tid, at, at + length - 1);
      at += length + below(20) + 1;
    }
  };
  for (const tid of [2, 3, 4]) fill(tid, 0, 4500);
  for (let i = 0; i < 150; i++) {
    events.push(slice(name(), below(4000) + below(1000) / 1000, below(60), { tid: 5 }));
    events.push({ ph: "C", name: "level", pid: 1, ts: below(4000), args: { v: below(4) } });
    const span = { name: name(), cat: "x", id: i, pid: 1, tid: 1 };
    events.push({ ...span, ph: "b", ts: 20 * i }, { ...span, ph: "e", ts: 20 * i + below(200) });
  }
  return chromeTrace(events);
}

const literal = (value) =>
  typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value);

// A condition that some row is likely to meet, or one with an odd value.
function randomCondition(random, rows, columns) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const column = pick(columns);
  const cell = () => pick(rows)[column];
  const odd = () =>
    pick([
      null,
      -1,
      7,
      1.5,
      1e300,
      -1e300,
      "7",
      "nothing",
      `${cell()}`,
      Number(cell()) + 1e-9 || 0,
    ]);
  const value = () => literal(random() < 0.2 ? odd() : cell());
  const part = () => String(cell()).slice(pick([0, 1]), pick([2, 3, 9]));
  const forms = [
    () => `= ${value()}`,
    () => `= ${value()}`,
    () => `IN (${value()}, ${value()}, ${value()})`,
    ...(typeof rows[0][column] === "string" || column === "step"
      ? [
          () => `= ${value()} COLLATE NOCASE`,
          () => `LIKE ${literal(`${pick(["%", "_", ""])}${part().toUpperCase()}%`)}`,
          () => `GLOB ${literal(`${pick(["*", "[a-g]", "?"])}${part()}*`)}`,
          () => `LIKE 'b\\_%' ESCAPE '\\'`,
        ]
      : [
          () => `${pick(["<", "<=", ">", ">="])} ${value()}`,
          () => `BETWEEN ${value()} AND ${value()}`,
        ]),
  ];
  return `${column} ${pick(forms)()}`;
}

/** A subquery with a limit takes no constraint and no order from outside, and keeps its types. */
const plainScanOf = (table, columns) =>
  `WITH ${table} AS MATERIALIZED (SELECT ${columns.join(", ")} FROM main.${table} LIMIT 1e9)`;

async function assertSameAsScan(trace, random, { table, columns, selects, rounds }) {
  const { rows } = await trace.sql(`SELECT ${columns.join(", ")} FROM ${table}`);
  let answered = 0;
  for (let round = 0; round < rounds; round++) {
    const near = random() < 0.5 ? rows : [rows[Math.floor(random() * rows.length)]];
    const conditions = Array.from({ length: 1 + (round % 3) }, () =>
      randomCondition(random, near, columns),
    );
    const where = conditions.join(round % 7 === 0 ? " OR " : " AND ");
    const query = selects[round % selects.length].replace("CONDITION", where);
    const expected = await cellsOf(trace, `${plainScanOf(table, columns)} ${query}`);
    assert.deepEqual(await cellsOf(trace, query), expected, query);
    if (expected.length > 0) answered++;
  }
  assert.ok(answered > rounds / 3, `only ${answered} queries had rows`);
}

const events = {
  table: "events",
  columns: [
    ...["id", "name", "host", "track", "track_id", "category", "parent"],
    ...["start_ms", "end_ms", "duration_ms", "step", "step_number"],
  ],
  selects: [
    "SELECT id FROM events WHERE CONDITION ORDER BY id",
    "SELECT name, count(*), sum(id) FROM events WHERE CONDITION GROUP BY name ORDER BY +name",
    "SELECT name FROM events WHERE CONDITION ORDER BY name",
    "SELECT name, count(*) FROM events WHERE CONDITION GROUP BY name ORDER BY name DESC",
    "SELECT name, sum(id) FROM events WHERE CONDITION GROUP BY name ORDER BY max(id) DESC",
    "SELECT id FROM events WHERE CONDITION ORDER BY id DESC LIMIT 5 OFFSET 1",
  ],
};

for (const seed of [1, 2, 3]) {
  test(`constraints on random hosts, seed ${seed}`, async () => {
    const random = seededRandom(seed);
    const trace = await opened(
      [0, 1].map((n) => ({ path: `h${n}.json`, data: randomHost(random) })),
    );
    await trace.align({ method: "manual", host: 1, offsetMs: 0.123456789 });
    // Derived events must not come into the table.
    await trace.tracks();
    await assertSameAsScan(trace, random, { ...events, rounds: 200 });
    await assertSameAsScan(trace, random, {
      table: "counters",
      columns: ["host", "name", "time_ms", "value", "event"],
      selects: ["SELECT event FROM counters WHERE CONDITION ORDER BY event"],
      rounds: 60,
    });
  });
}

test("constraints on a recording", async () => {
  const trace = await opened(fixture("recorded/jax-two-hosts"));
  await assertSameAsScan(trace, seededRandom(4), { ...events, rounds: 40 });
});

test("joins on each indexed column", async () => {
  const trace = await opened(randomHost(seededRandom(5)));
  const joins = [
    ...events.columns.map((column) => `b.${column} = a.${column}`),
    "b.parent = a.id",
    "b.id = a.parent",
    "b.name = a.id",
    "b.id = a.name",
    "b.name = a.name AND b.step = a.step",
    "b.start_ms >= a.start_ms AND b.end_ms <= a.end_ms",
  ];
  for (const join of joins) {
    const query = `SELECT count(*), sum(a.id * b.id) FROM events a CROSS JOIN events b ON ${join}
      WHERE a.id % 40 = 7`;
    const expected = await cellsOf(trace, `${plainScanOf("events", events.columns)} ${query}`);
    assert.deepEqual(await cellsOf(trace, query), expected, join);
  }
});

test("the planner hands constraints and the order of names to the table", async () => {
  const trace = await opened(randomHost(seededRandom(6)));
  const planOf = async (query) =>
    (await trace.sql(`EXPLAIN QUERY PLAN ${query}`)).rows.map(({ detail }) => detail).join("\n");
  const whole = await planOf("SELECT count(*) FROM events WHERE +id = 1");
  assert.notEqual(await planOf("SELECT count(*) FROM events WHERE id = 1"), whole);
  assert.doesNotMatch(
    await planOf("SELECT name FROM events GROUP BY name ORDER BY count(*) DESC"),
    /TEMP B-TREE FOR GROUP BY/,
  );
  const scan = `${plainScanOf("events", ["id"])} SELECT count(*) FROM events WHERE id = 1`;
  assert.ok(
    (await planOf(scan)).includes(`${whole.replace(/^.* INDEX/, "")}\n`),
    "the oracle must scan",
  );
});
