/** zstd as a wrapping, with files that its own program writes. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { open } from "tracelane";
import { ensureTools } from "../../scripts/setup/tools.mjs";
import { using } from "../analysis/support/tables.mjs";
import { fixture } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { chromeTrace, regularTrace, slice } from "../support/traces.mjs";
import { noteCodes, saved } from "./support/reading.mjs";

ensureTools("zstd");
const zstd = (input, ...flags) => execFileSync("zstd", flags, { input, maxBuffer: 1 << 26 });
const eventsOf = (source) => using(source, ({ info }) => info.events);
const json = regularTrace(20_000);

test("any format, in one frame or several, and within other wrappings", async () => {
  const skippable = Buffer.from([0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 1, 2]);
  const frames = Buffer.concat([skippable, zstd(json.subarray(0, 999)), zstd(json.subarray(999))]);
  for (const bytes of [zstd(json, "-19"), frames, gzipSync(zstd(json)), zstd(gzipSync(json))])
    assert.equal(await eventsOf(bytes), 20_000);
  const xspace = readFileSync(fixture("recorded/jax-mlp-train/host0.xplane.pb"));
  assert.equal(await eventsOf(zstd(xspace)), await eventsOf(xspace));
});

test("a folder's packed ranks are one run", () => {
  const folder = tempDir();
  for (const rank of [1, 0]) {
    const trace = chromeTrace([slice("op", 0, 5)], { distributedInfo: { rank, world_size: 2 } });
    saved(`worker${1 - rank}.pt.trace.json.zst`, zstd(trace), folder);
  }
  return using(folder, ({ info }) =>
    assert.deepEqual(
      info.hosts.map(({ name }) => name),
      ["rank 0", "rank 1"],
    ),
  );
});

test("a cut or damaged file keeps its whole blocks", async () => {
  const packed = zstd(json);
  await using(packed.subarray(0, packed.length / 2), (trace) => {
    assert.ok(noteCodes(trace).includes("cut-off"));
    assert.ok(trace.info.events > 5000 && trace.info.events < 15_000);
  });
  packed[packed.length - 1] ^= 1;
  await using(packed, (trace) => assert.ok(noteCodes(trace).includes("damaged-data")));
});

test("a window or an expansion past the limit is refused", async () => {
  await assert.rejects(open(zstd(json, "--long=30")), { code: "limit-exceeded" });
  const spaces = zstd(Buffer.alloc(32 << 20, " "));
  const bomb = Buffer.concat([zstd(json.subarray(0, -2)), ...Array(12).fill(spaces)]);
  await assert.rejects(open(bomb), { code: "limit-exceeded" });
});
