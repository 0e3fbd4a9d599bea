/** A pickle is read as data, whatever Python made of it, and nothing else is. */

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { open } from "tracelane";
import { using } from "../analysis/support/tables.mjs";
import { tempDir } from "../support/temp.mjs";
import { pickled, python, training } from "./support/snapshots.mjs";

const rowsOf = (source, name, options) =>
  using(source, async (trace) => (await trace.table(name, options)).rows);
const notesOf = (source) => using(source, (trace) => trace.info.notes.map(({ code }) => code));
const ALLOC = `{"action": "alloc", "addr": 512, "size": 100}`;

test("random snapshots of every protocol give the blocks that Python put in them", async () => {
  const folder = tempDir();
  const expected = JSON.parse(
    python([join(import.meta.dirname, "support/random_snapshots.py"), folder, "24"]),
  );
  const columns = ["address", "bytes", "stack", "start_moment", "end_moment"];
  for (const [seed, blocks] of expected.entries()) {
    assert.deepEqual(
      await rowsOf(join(folder, `${seed}.pickle`), "allocations", { columns }),
      blocks,
      `seed ${seed}`,
    );
  }
});

test("a pickle that names a class or a callable is refused, and does not run", async () => {
  const witness = join(tempDir(), "made");
  const call = `type("Call", (), {"__reduce__": lambda self: (os.mkdir, (${JSON.stringify(witness)},))})()`;
  for (const value of [call, "collections.OrderedDict()", "len"]) {
    for (const protocol of [2, 4]) {
      const bytes = pickled(`{"device_traces": [[${ALLOC}]], "segments": ${value}}`, protocol);
      await assert.rejects(open(bytes), { code: "unsafe-pickle" });
    }
  }
  assert.ok(!existsSync(witness));
  await assert.rejects(open(pickled(`{"weights": [1.5]}`)), { code: "not-a-snapshot" });
});

test("depth and sharing have limits", async () => {
  const nested = (depth) =>
    pickled(`{"device_traces": [[${ALLOC}]], "more": ${"[".repeat(depth)}${"]".repeat(depth)}}`);
  assert.equal((await rowsOf(nested(63), "allocations")).length, 1);
  await assert.rejects(open(nested(64)), { code: "limit-exceeded", message: /depth/ });
  await assert.rejects(open(pickled(`{"device_traces": [[${ALLOC}] * 20000] * 20000}`)), {
    code: "limit-exceeded",
    message: /sharing/,
  });
  const circular = `(lambda l: (l.append(l), {"device_traces": [[${ALLOC}]], "segments": l})[1])([])`;
  assert.equal((await rowsOf(pickled(circular), "allocations")).length, 1);
});

test("a cut-off or damaged snapshot keeps what came before, with a note", async () => {
  const bytes = readFileSync(training().path);
  const options = { columns: ["bytes", "op", "start_ms"], where: { before_recording: false } };
  const whole = await rowsOf(gzipSync(bytes), "allocations", options);
  for (const share of [0.4, 0.61, 0.777, 0.999]) {
    const cut = bytes.subarray(0, Math.floor(bytes.length * share));
    const rows = await rowsOf(cut, "allocations", options);
    assert.ok(rows.length > whole.length * (share - 0.25), `${rows.length} blocks at ${share}`);
    // The last may have lost its stack.
    assert.deepEqual(rows.slice(0, -1), whole.slice(0, rows.length - 1));
    assert.deepEqual(await notesOf(cut), ["cut-off"]);
  }
  assert.deepEqual(await notesOf(Buffer.concat([bytes.subarray(0, -3), Buffer.alloc(40, 0xff)])), [
    "damaged-data",
  ]);
  await assert.rejects(open(bytes.subarray(0, 30)), { code: "no-events" });
});

test("old and partial recordings", async () => {
  const entry = (action, addr) => `{"action": "${action}", "addr": ${addr}, "size": 100}`;
  for (const free of ["free", "free_requested", "free_completed"]) {
    const bytes = pickled(
      `{"device_traces": [[${[entry("alloc", 0), entry(free, 0), entry("alloc", 512)]}]]}`,
    );
    assert.equal((await rowsOf(bytes, "memory_peaks"))[0].peak_bytes, 100, free);
    assert.deepEqual(await notesOf(bytes), ["untimed-snapshot"]);
  }
  const frames = `[{"filename": "old.py", "line": 3, "name": "f"}]`;
  const blocks = `[{"size": 512, "state": "inactive"}, {"size": 512, "state": "active_allocated", "history": [{"real_size": 40, "frames": ${frames}}]}]`;
  const state = pickled(
    `{"segments": [{"device": 1, "address": 4096, "total_size": 1024, "blocks": ${blocks}}]}`,
  );
  assert.deepEqual(
    await rowsOf(state, "allocations", { columns: ["allocator", "address", "bytes", "source"] }),
    [{ allocator: "GPU 1", address: "0x1200", bytes: 40, source: "old.py:3" }],
  );
  assert.deepEqual(await notesOf(state), ["no-history"]);
  await assert.rejects(open(pickled(`{"segments": [], "device_traces": [[]]}`)), {
    code: "no-events",
  });
});
