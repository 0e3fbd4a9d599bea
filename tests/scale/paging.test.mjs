/** A trace that outgrows its memory. That its answers stay the same is in same-answers.test.mjs. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { linkSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { generateProfile, NEEDLE } from "../../bench/generate/index.mjs";
import { using } from "../analysis/support/tables.mjs";
import { root } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";

const MIB = 2 ** 20;
const HOSTS = 9;

const file = join(tempDir(), "one.xplane.pb");
const { events } = generateProfile(file, { format: "xspace", events: 1_000_000 });
const folder = tempDir();
for (let host = 0; host < HOSTS; host++) linkSync(file, join(folder, `host${host}.xplane.pb`));

/** The command line, under a shell's limits and with a temporary folder of its own. */
function runLimited(limits, ...args) {
  const temporary = tempDir();
  const command = [
    "-c",
    `${limits} exec "$@"`,
    "sh",
    process.execPath,
    "dist/node/cli.js",
    ...args,
  ];
  const env = { ...process.env, TMPDIR: temporary };
  const result = spawnSync("sh", command, { cwd: root, env, encoding: "utf8" });
  assert.deepEqual(readdirSync(temporary), []);
  return result;
}

test("a run that needs more than the limit on memory opens, is searched and is explained within it", async () => {
  const check = async (trace) => {
    assert.equal(trace.info.events, HOSTS * events);
    assert.ok((await trace.usage()).spilledBytes > 128 * MIB);
    assert.equal((await trace.search(NEEDLE)).total, HOSTS);
    assert.equal((await trace.explain()).devices.at(-1).host, HOSTS - 1);
    assert.ok((await trace.usage()).residentBytes <= 16 * MIB);
  };
  await using(folder, check, { maxMemoryBytes: 192 * MIB, residentBytes: 16 * MIB });
});

test("a paged analysis shows its progress, and goes on after it is cancelled", async () => {
  const check = async (trace) => {
    const controller = new AbortController();
    const cancelled = trace.explain({ signal: controller.signal });
    let share = 0;
    while (share === 0) share = (await trace.usage()).analysedShare;
    controller.abort();
    await assert.rejects(cancelled, { code: "cancelled" });
    assert.ok(share < 1);
    assert.ok((await trace.explain()).kinds.length > 0);
    assert.equal((await trace.usage()).analysedShare, 1);
  };
  await using(file, check, { residentBytes: 2 * MIB });
});

test("a profile within its budget touches no disk", async () => {
  const { spilledBytes } = await using(file, (trace) => trace.explain().then(() => trace.usage()));
  assert.equal(spilledBytes, 0);
});

test("a full disk costs memory and no answer, and is named where memory runs out too", () => {
  const full = "trap '' XFSZ; ulimit -f 1000;";
  const expected = runLimited("", "explain", file, "--json").stdout;
  assert.match(expected, /"findings"/);
  for (const limits of ["", full])
    assert.equal(
      runLimited(limits, "explain", file, "--json", "--resident-mib", "1").stdout,
      expected,
    );
  const refused = runLimited(full, "info", folder, "--max-memory-mib", "128");
  assert.equal(runLimited("", "info", folder, "--max-memory-mib", "128").status, 0);
  assert.match(refused.stderr, /no room on disk/);
  assert.notEqual(refused.status, 0);
});
