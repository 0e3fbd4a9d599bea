/** The engine's calls and their real replies, against the types in js/engine/calls.ts. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { fixture, root } from "../support/profiles.mjs";
import { importSource } from "../support/source.mjs";
import { chromeTrace, slice } from "../support/traces.mjs";
import { callTypes, faultsOf } from "./support/conformance.mjs";

const { Engine } = await importSource("js/engine/worker/engine.ts");
const { valueOf } = await importSource("js/engine/reply.ts");
const compile = (name) => WebAssembly.compile(readFileSync(join(root, "dist/browser", name)));
const [wasm, sqlWasm] = await Promise.all(["tracelane.wasm", "tracelane-sql.wasm"].map(compile));

const recorded = (...paths) =>
  paths.map((path) => ({ path: basename(path), bytes: readFileSync(fixture("recorded", path)) }));

const oddEvents = [
  slice("nested arguments", 0, 5, { args: { list: [1, { a: null }], flag: true } }),
  slice("no time", undefined, 1),
  { ph: "C", name: "level", pid: 1, ts: 1, args: { value: 3 } },
  { ph: "b", name: "request", cat: "c", id: 1, pid: 1, tid: 1, ts: 1 },
  { ph: "s", name: "arrow", cat: "c", id: 2, pid: 1, tid: 1, ts: 1 },
];

const profiles = [
  recorded("jax-two-hosts/host0.xplane.pb", "jax-two-hosts/host1.xplane.pb"),
  recorded("jax-mlp-train/host0.xplane.pb"),
  recorded("tf-keras-input-bound/host0.xplane.pb"),
  [{ path: "odd.json", bytes: chromeTrace(oddEvents) }],
];

/** An engine whose `call` notes the call's name, and what in it breaks the types. */
async function checkedEngine(made, faults) {
  const engine = await Engine.start(wasm, console.error);
  engine.addSql(sqlWasm);
  let ticket = 0;
  function call(name, parameters = {}) {
    ticket++;
    let response;
    while (!response) response = engine.respond(ticket, name, JSON.stringify(parameters));
    const value = valueOf(response);
    const types = callTypes.get(name);
    made.add(name);
    for (const fault of faultsOf(parameters, types.parameters, `${name}()`)) faults.add(fault);
    for (const fault of faultsOf(value, types.reply, name)) faults.add(fault);
    return value;
  }
  return { engine, call };
}

function listRuns({ engine, call }, files) {
  const described = files.map(({ path, bytes }) => {
    call("beginHead");
    engine.reserve(bytes.length).set(bytes);
    engine.push(bytes.length);
    return { path, head: call("endHead") };
  });
  call("listRuns", { files: described, otherPaths: ["old/h.op_profile.json"] });
}

function feed({ engine, call }, pieces) {
  for (const bytes of pieces) {
    engine.reserve(bytes.length).set(bytes);
    engine.push(bytes.length);
  }
  call("endFile");
}

function framesOf({ call }) {
  const frames = [];
  for (let frame; (frame = call("imageNext").bytes).length > 0;) frames.push(frame);
  return frames;
}

function shardOf(helper, plan, bytes) {
  helper.call("beginShard", plan);
  feed(helper, [bytes]);
  helper.call("endShard");
  return framesOf(helper);
}

/** A file whose second half the helper decodes. */
function loadInParts(checked, helper, bytes) {
  const { engine, call } = checked;
  call("begin", { files: [{ path: "parts.json", found: false }] });
  while (call("nextFile").phase === "scanning") feed(checked, [bytes]);
  const headBytes = bytes.length >> 2;
  engine.write(bytes.subarray(0, headBytes));
  engine.setRandomAccess({
    open: () => true,
    sizeBytes: () => bytes.length,
    read: (offset, into) => bytes.copy(into, 0, offset),
  });
  const [plan] = call("partPlans", { nearBytes: [2 * headBytes] });
  helper.call("beginPart", plan);
  helper.engine.write(bytes.subarray(plan.startByte));
  helper.call("endPart");
  assert.equal(call("expectPart", { startByte: plan.startByte }), false);
  engine.write(bytes.subarray(headBytes, plan.startByte));
  assert.equal(call("expectPart", { startByte: plan.startByte }), true);
  for (const frame of framesOf(helper)) engine.write(frame);
  const endByte = call("takePart");
  assert.ok(bytes.length - endByte < 10);
  feed(checked, [bytes.subarray(endByte)]);
  call("nextFile");
  return call("finish");
}

/** The first file is decoded here and the others by the helper, which then reopens the result. */
function load(checked, helper, files) {
  const { call } = checked;
  const parameters = { files: files.map(({ path }) => ({ path, found: false })) };
  let plans = [];
  call("begin", parameters);
  for (let next = call("nextFile"); next; next = call("nextFile")) {
    const { bytes } = files[next.index];
    const plan = plans.find(({ index }) => index === next.index);
    if (plan) call("expectShard");
    feed(checked, plan ? shardOf(helper, plan, bytes) : [bytes]);
    plans = call("shardPlans");
  }
  const info = call("finish", { imageKey: "key" });
  helper.call("begin", parameters);
  const image = Buffer.concat(framesOf(checked));
  helper.engine.setImageFile({
    sizeBytes: image.length,
    read: (offset, into) => image.copy(into, 0, offset),
  });
  helper.call("expectImage", { key: "key" });
  feed(helper, [image]);
  assert.deepEqual(helper.call("finish"), info);
  return info;
}

/** Makes every call at least once. A new call gets a line here. */
function exercise(call, info) {
  call("view", { startMs: 0, endMs: info.durationMs, pixels: 50 });
  const count = info.tracks.reduce((sum, track) => sum + track.events, 0);
  for (let id = 0; id < count; id += Math.ceil(count / 100)) {
    const { track, row, startMs, name } = call("event", { id });
    call("eventAt", { track, row, timeMs: startMs });
    call("distribution", { name });
    call("links", { id });
    call("owner", { id });
  }
  call("search", { text: "e", densityBins: 4 });
  call("report", { title: "A title" });
  for (const name of ["info", "findingsHtml"]) call(name);
  call("activity", { bins: 4 });
  call("demangle", { names: ["_Z1fv"] });
  const plainCalls = [
    "calls",
    "usage",
    "statistics",
    "flameGraph",
    "steps",
    "stepBreakdown",
    "tracks",
  ];
  for (const name of [...plainCalls, "explain"]) call(name);
  for (const { name } of call("tools").filter(({ available }) => available)) {
    for (const form of ["tool", "toolTables", "toolCsv"]) call(form, { name });
  }
  for (const { name } of call("tables")) {
    for (const form of ["table", "tableCsv"]) call(form, { name, limit: 50 });
    call("sql", { query: `SELECT * FROM ${name}`, limit: 50 });
  }
  if (info.programs > 0) {
    for (const name of ["instruction", "programText", "programBytes", "memoryViewer"]) call(name);
    call("programGraph", { openFusions: true });
  }
  if (call("allocators").length > 0) {
    const { start, end, blocks } = call("memory");
    call("memoryChart", { start, end, columns: 4 });
    if (blocks > 0) call("memoryBlock", { block: 0 });
  }
  call("addTrack", { name: "rows", spans: [{ event: 0 }] });
  call("criticalPath");
  call("whatIf", { free: ["input"] });
  call("csv", { header: ["name", "count"], rows: [["a", 1]] });
  const summary = call("diffSummary");
  call("diff", { a: summary, b: summary });
  const handle = call("exportStart");
  call("exportNext", { handle });
  call("exportClose", { handle });
  call("setHardware", { device: "H100" });
  call("align", { method: "manual", host: 0, offsetMs: 1 });
}

test("the engine has the calls that TypeScript declares, and no others", async () => {
  const { call } = await checkedEngine(new Set(), new Set());
  assert.deepEqual(call("calls").sort(), [...callTypes.keys()].sort());
});

test("every call's real replies have their declared type", async () => {
  const made = new Set();
  const faults = new Set();
  for (const files of profiles) {
    const checked = await checkedEngine(made, faults);
    listRuns(checked, files);
    exercise(checked.call, load(checked, await checkedEngine(made, faults), files));
  }
  const long = Buffer.from(
    chromeTrace(Array.from({ length: 8000 }, (_, ts) => slice("op", ts, 1))),
  );
  const engines = [await checkedEngine(made, faults), await checkedEngine(made, faults)];
  assert.equal(loadInParts(...engines, long).events, 8000);
  assert.deepEqual([...faults], []);
  assert.deepEqual([...made].sort(), [...callTypes.keys()].sort());
});

test("the check finds a missing, an extra and a mistyped member", () => {
  const wrong = { index: "0", phase: "dreaming", queued: [null], more: 1 };
  assert.deepEqual(faultsOf(wrong, callTypes.get("nextFile").reply, "it"), [
    "it.takesInflated is missing",
    "it.needsRandomAccess is missing",
    "it.index is not number",
    'it.phase is not "scanning" | "reading"',
    "it.queued[] is not number",
    "it.more is not declared",
  ]);
  const floats = { bytes: new Float32Array(1) };
  assert.equal(faultsOf(floats, callTypes.get("exportNext").reply, "it").length, 1);
});
