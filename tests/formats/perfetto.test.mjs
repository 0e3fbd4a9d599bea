/** Perfetto's protobuf, packet by packet. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { open } from "tracelane";
import { encodePackets, EVENT, PACKET, TYPE } from "../../bench/simulate/perfetto-trace.mjs";
import { ensureTools } from "../../scripts/setup/tools.mjs";
import { using } from "../analysis/support/tables.mjs";
import { argsOf, lines, noteCodes, timeline } from "./support/reading.mjs";

const thread = (uuid, name) => ({ [PACKET.track]: { 1: uuid, 4: { 1: 5, 2: uuid, 5: name } } });
const event = (us, fields, more = {}) => ({
  [PACKET.time]: us * 1000,
  [PACKET.sequence]: 1,
  [PACKET.event]: { [EVENT.track]: 1, ...fields },
  ...more,
});
const begin = (us, name, fields, more) =>
  event(us, { [EVENT.type]: TYPE.begin, [EVENT.name]: name, ...fields }, more);
const end = (us, fields, more) => event(us, { [EVENT.type]: TYPE.end, ...fields }, more);
const instant = (us, fields, more) => event(us, { [EVENT.type]: TYPE.instant, ...fields }, more);
const read = (packets, use) => using(encodePackets(packets), use);

const NESTED = [thread(1, "main"), begin(0, "outer"), begin(2, "inner"), end(5), end(9)];
const NESTED_EVENTS = ["outer|0|9", "inner|2|3"];

test("begins and ends pair in time order, wherever they stand in the file", () =>
  read([end(9), begin(2, "inner"), end(5), begin(0, "outer"), thread(1, "main")], async (trace) => {
    assert.deepEqual([trace.info.format, noteCodes(trace)], ["perfetto", []]);
    assert.deepEqual(await timeline(trace, ", depth, track"), [
      "outer|0|9|0|main",
      "inner|2|3|1|main",
    ]);
  }));

test("arguments of every kind, from a begin and its end", () => {
  const annotations = [
    { 10: "flag", 2: 1 },
    { 10: "negative", 4: -3n },
    { 10: "share", 5: Float64Array.of(0.25) },
    { 10: "text", 6: "<b>" },
    { 10: "shape", 11: { 10: "dims", 12: [{ 3: 8 }, { 3: 4 }] } },
  ];
  const closing = { [EVENT.annotation]: { 10: "result", 9: "[1]" } };
  return read(
    [begin(0, "op", { [EVENT.annotation]: annotations }), end(1, closing)],
    async (trace) =>
      assert.deepEqual(await argsOf(trace, "op"), {
        flag: true,
        negative: -3,
        share: 0.25,
        text: "<b>",
        shape: { dims: [8, 4] },
        result: [1],
      }),
  );
});

test("each sequence has its own names, until it clears or loses them", () => {
  const named = (us, sequence, flags, name, more) =>
    instant(
      us,
      { [EVENT.nameId]: 1 },
      {
        [PACKET.sequence]: sequence,
        [PACKET.flags]: flags,
        [PACKET.interned]: name ? { 2: { 1: 1, 2: name } } : [],
        ...more,
      },
    );
  const packets = [
    named(0, 3, 2),
    named(1, 1, 3, "a"),
    named(2, 2, 3, "b"),
    named(3, 1, 2),
    named(4, 2, 2, "", { [PACKET.dropped]: 1 }),
    named(5, 1, 3, "c"),
  ];
  return read(packets, async (trace) => {
    assert.deepEqual(await timeline(trace), ["a|0|0", "b|1|0", "a|2|0", "c|4|0"]);
    assert.deepEqual([trace.info.notes[0].code, trace.info.notes[0].count], ["data-skipped", 2]);
  });
});

test("clocks are brought together, whatever their unit and steps", () => {
  const [REAL, MONOTONIC, BOOT, OWN] = [1, 3, 6, 64];
  const snapshot = (clocks) => ({ [PACKET.sequence]: 1, [PACKET.clocks]: { 1: clocks } });
  const at = (name, clock, time) =>
    instant(0, { [EVENT.name]: name }, { [PACKET.clock]: clock, [PACKET.time]: time });
  const packets = [
    snapshot([
      { 1: MONOTONIC, 2: 1000 },
      { 1: OWN, 2: 70, 3: 1, 4: 1000 },
    ]),
    at("boot", BOOT, 50_000),
    at("monotonic", MONOTONIC, 3000),
    at("step", OWN, 5),
    at("next step", OWN, 1),
    snapshot([
      { 1: BOOT, 2: 50_000 },
      { 1: MONOTONIC, 2: 1000 },
      { 1: REAL, 2: 1_750_000_000_000_000_001n },
    ]),
  ];
  return read(packets, async (trace) => {
    assert.deepEqual(await timeline(trace), [
      "boot|0|0",
      "monotonic|2|0",
      "step|5|0",
      "next step|6|0",
    ]);
    assert.equal(trace.info.hosts[0].wallClockStartNs, "1750000000000000001");
  });
});

test("counters scale and add up", () => {
  const sample = (us, value) => event(us, { [EVENT.type]: TYPE.counter, [EVENT.value]: value });
  const counter = { [PACKET.track]: { 1: 1, 2: "bytes", 8: { 4: 1024, 5: 1 } } };
  return read([counter, sample(0, 3), sample(1, -1n)], async ({ info: { tracks } }) =>
    assert.deepEqual(
      tracks.map(({ name, kind, series }) => [name, kind, series[0].min, series[0].max]),
      [["bytes", "counter", 2048, 3072]],
    ),
  );
});

test("a flow leads from slice to slice, until it is ended", () => {
  const id = BigUint64Array.of(2n ** 63n + 1n);
  const slice = (us, name, track, field) => [
    begin(us, name, { [EVENT.track]: track, [field]: id }),
    end(us + 1, { [EVENT.track]: track }),
  ];
  const packets = [
    thread(1, "a"),
    thread(2, "b"),
    slice(0, "post", 1, EVENT.flow),
    slice(5, "run", 2, EVENT.lastFlow),
    slice(9, "other", 1, EVENT.flow),
  ];
  return read(packets.flat(), async (trace) => {
    const { flows } = await trace.links((await trace.search("run")).hits[0].id);
    assert.deepEqual(
      flows.map(({ direction, event }) => [direction, event.name]),
      [["in", "post"]],
    );
  });
});

test("Chrome's older events keep their phases", () => {
  const legacy = (us, name, phase, more) =>
    event(us, { [EVENT.name]: name, [EVENT.legacy]: { 2: phase.charCodeAt(0), ...more } });
  const packets = [
    thread(1, "main"),
    legacy(0, "whole", "X", { 3: 4 }),
    legacy(1, "first", "b", { 6: 1 }),
    legacy(2, "second", "b", { 6: 2 }),
    legacy(3, "first", "e", { 6: 1 }),
    legacy(8, "second", "e", { 6: 2 }),
  ];
  return read(packets, async (trace) =>
    assert.deepEqual(await timeline(trace), ["whole|0|4", "first|1|2", "second|2|6"]),
  );
});

test("PyTorch's GPU packets are kernels, and a graph's nodes all belong to its launch", () => {
  const kernel = (us, id, more) => ({
    [PACKET.time]: us * 1000,
    [PACKET.sequence]: 1,
    [PACKET.gpuEvent]: { 1: id, 2: 4000, 11: 1, 13: 1, 14: 2, ...more },
  });
  const names = {
    24: [
      { 1: 1, 2: "stream 7" },
      { 1: 2, 2: "Kernel" },
    ],
    1000: { 1: 1, 2: "_Z4gemm", 3: "gemm" },
  };
  const packets = [
    thread(1, "main"),
    begin(0, "aten::mm", { [EVENT.category]: "cpu_op" }, { [PACKET.interned]: names }),
    begin(1, "cudaGraphLaunch", { [EVENT.category]: "cuda_runtime", [EVENT.launched]: { 1: 11 } }),
    end(2),
    end(3),
    kernel(5, 11, { 19: 1, 21: { 1: { 1: 4, 2: 2 } } }),
    kernel(10, 12, { 17: "relu", 18: 11 }),
  ];
  return read(packets, async (trace) => {
    const query = "SELECT name, op, grid_size, replayed FROM kernels ORDER BY start_ms";
    assert.deepEqual(await lines(trace, query), ["gemm|aten::mm|8|true", "relu|aten::mm||true"]);
  });
});

test("packets may be compressed, and so may the file", async () => {
  ensureTools("zstd");
  const [first, second] = [NESTED.slice(0, 3), NESTED.slice(3)].map(encodePackets);
  const mixed = encodePackets([
    { [PACKET.zlib]: deflateSync(first) },
    { [PACKET.zstd]: execFileSync("zstd", { input: second }) },
  ]);
  for (const bytes of [mixed, gzipSync(encodePackets(NESTED))])
    assert.deepEqual(await using(bytes, timeline), NESTED_EVENTS);
});

test("other packets are counted, and a trace of only those is refused", async () => {
  const scheduler = { [PACKET.sequence]: 2, 1: { 1: 0 } };
  await read([...NESTED, scheduler, scheduler], ({ info: { notes } }) =>
    assert.deepEqual([notes[0].code, notes[0].count], ["data-skipped", 2]),
  );
  await assert.rejects(open(encodePackets([{ 33: {} }, scheduler])), { code: "perfetto-trace" });
});

test("a cut or damaged file keeps what came before", async () => {
  const bytes = encodePackets([...NESTED, begin(20, "lost")]);
  const damaged = Buffer.concat([encodePackets(NESTED), Buffer.alloc(9, 0xff)]);
  for (const [source, code] of [
    [bytes.subarray(0, -3), "cut-off"],
    [damaged, "damaged-data"],
  ]) {
    await using(source, async (trace) =>
      assert.deepEqual([await timeline(trace), noteCodes(trace)], [NESTED_EVENTS, [code]]),
    );
  }
});

test("nesting and clocks have limits", async () => {
  const deep = Array.from({ length: 40 }).reduce((inner) => ({ 12: inner }), { 3: 1 });
  const clocks = Array.from({ length: 40 }, (_, n) => instant(0, {}, { [PACKET.clock]: 200 + n }));
  for (const packets of [[instant(0, { [EVENT.annotation]: deep })], clocks])
    await assert.rejects(open(encodePackets(packets)), { code: "limit-exceeded" });
});
