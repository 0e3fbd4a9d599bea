import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "tracelane";
import { allEvents, chromeTrace, slice } from "../support/traces.mjs";

/** By name: the parent's name, and the self time in microseconds. All queries must agree on it. */
async function nestingOf(t, events) {
  const trace = await open(chromeTrace(events));
  t.after(() => trace.close());
  const [details, statistics, flames] = [
    await allEvents(trace),
    await trace.statistics(),
    await trace.flameGraph(),
  ];
  const entries = details.map(({ name, parent, selfMs }) => {
    const node = flames.find((each) => each.name === name);
    assert.equal(flames[node.parent]?.name, parent?.name);
    assert.equal(node.selfMs, selfMs);
    assert.equal(statistics.find((each) => each.name === name).selfMs, selfMs);
    return [name, [parent?.name, Math.round(selfMs * 1e6) / 1e3]];
  });
  return Object.fromEntries(entries);
}

test("a child that overruns its parent by rounding is still its child", async (t) => {
  const events = [
    slice("step", 0, 10_000),
    slice("linear", 10, 9000),
    slice("addmm", 20, 8991),
    slice("launch", 9000, 11),
    slice("next", 9010, 1),
    slice("fine", 9500, 100.5),
    slice("fine child", 9550.001, 50.5),
  ];
  assert.deepEqual(await nestingOf(t, events), {
    step: [undefined, 898.5],
    linear: ["step", 10],
    addmm: ["linear", 8980],
    launch: ["addmm", 11],
    next: ["step", 1],
    fine: ["step", 50.001],
    "fine child": ["fine", 50.5],
  });
});

test("an event that overlaps by more than rounding is a sibling", async (t) => {
  const overlaps = [slice("b", 50, 52), slice("b", 99, 2), slice("b", 50, 50.3)];
  for (const second of overlaps) {
    const { a, b } = await nestingOf(t, [slice("a", 0, 100), second]);
    assert.deepEqual([a, b[0]], [[undefined, 100], undefined]);
  }
});

test("search ignores space around the text", async (t) => {
  const trace = await open(chromeTrace([slice("all reduce", 0, 1), slice("allreduce", 1, 1)]));
  t.after(() => trace.close());
  const totals = [];
  for (const text of ["reduce ", "\tall reduce\n"]) totals.push((await trace.search(text)).total);
  assert.deepEqual(totals, [2, 1]);
});
