/** Past a limit, the refusal comes within a cap on memory and time, and names the limit. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { open } from "tracelane";

const MIB = 1 << 20;
const EVENT = '{"ph":"X","name":"op","ts":1,"dur":1';

const repeated = (bytes, count) => Buffer.alloc(bytes.length * count, bytes);
const nested = (depth) => `[${EVENT},"args":{"a":${"[".repeat(depth)}${"]".repeat(depth)}}}]`;
const emptyZipEntry = Buffer.concat([Buffer.from("PK\x03\x04"), Buffer.alloc(26)]);

const pastLimits = {
  "JSON nesting": { capMib: 32, bytes: () => nested(1_000_000) },
  "string length": { capMib: 512, bytes: () => `[${EVENT},"cat":"${"x".repeat(65 * MIB)}"}]` },
  "track count": {
    capMib: 1024,
    // An XSpace plane, of the greatest length, whose lines are all empty.
    bytes: () =>
      Buffer.concat([
        Buffer.from("\x0a\xff\xff\xff\xff\x07\x12\x09/host:CPU", "latin1"),
        repeated(Buffer.from([0x1a, 0]), 3_000_000),
      ]),
  },
  "archive entries": { capMib: 256, bytes: () => repeated(emptyZipEntry, 250_000) },
  "nested compression": {
    capMib: 32,
    bytes: () => Array.from({ length: 9 }).reduce((bytes) => gzipSync(bytes), `[${EVENT}}]`),
  },
  "expansion by decompression": {
    capMib: 32,
    // 100 GB of spaces, in two layers.
    bytes() {
      const inner = repeated(gzipSync(Buffer.alloc(10 * MIB, " ")), 1000);
      return repeated(gzipSync(inner), 10);
    },
  },
};

const withinCaps = (capMib) => ({
  maxMemoryBytes: capMib * MIB,
  signal: AbortSignal.timeout(180_000),
});

for (const [limit, { capMib, bytes }] of Object.entries(pastLimits)) {
  test(`refuses a file past the limit on ${limit}`, async () => {
    await assert.rejects(open(Buffer.from(bytes()), withinCaps(capMib)), {
      code: "limit-exceeded",
      message: new RegExp(`limit on ${limit}`),
    });
  });
}

test("opens a file just within the limit on nesting", async () => {
  const trace = await open(Buffer.from(nested(250)));
  await trace.close();
  assert.deepEqual([trace.info.events, trace.info.notes], [1, []]);
});

test("runs out of memory with advice, and following it works", async () => {
  const events = Array.from(
    { length: 300_000 },
    (_, i) =>
      `{"ph":"X","name":"op","ts":${i + 1},"dur":0,"args":{"text":"${i}${"x".repeat(200)}"}}`,
  );
  const bytes = Buffer.from(`[${events.join()}]`);
  await assert.rejects(open(bytes, withinCaps(32)), {
    code: "out-of-memory",
    message: /time range/,
  });
  const trace = await open(bytes, { ...withinCaps(32), endMs: 0.0995 });
  assert.equal((await trace.search("op")).total, 100);
  await trace.close();
});
