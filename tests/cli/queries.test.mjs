/** info, search and top. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { cliJson, runCli } from "../support/cli.mjs";
import { fixture } from "../support/profiles.mjs";
import { chromeTrace, slice } from "../support/traces.mjs";

const mlp = fixture("recorded/jax-mlp-train");
const twoHosts = fixture("recorded/jax-two-hosts");

const input = chromeTrace([
  { ph: "M", name: "thread_name", pid: 1, tid: 2, args: { name: "loader" } },
  slice("Train", 1000, 10_000),
  slice("gemm", 2000, 1000),
  slice("GEMM small", 4000, 500),
  slice("gemm", 6000, 3000),
  slice('=cmd("a,b")', 2000, 4000, { tid: 2 }),
]);

test("info --json has the documented keys", async () => {
  const info = await cliJson(["info", mlp, "--json"]);
  assert.deepEqual([info.format, info.events, info.hosts.length], ["xspace", 3355, 1]);
  assert.ok(info.durationMs > 300 && info.tracks.length > 1);
  assert.deepEqual(
    info.notes.filter(({ kind }) => kind === "repair"),
    [],
  );
  assert.equal(info.steps.length, 20);
  const slowest = info.steps.toSorted((a, b) => b.durationMs - a.durationMs)[0];
  assert.match(slowest.name, /\b12$/);
  assert.ok(Math.abs(slowest.durationMs - 64.2) < 0.5 && slowest.startMs > 0);
});

test("info lists hosts, tracks, steps and tools", async () => {
  const { stdout } = await runCli(["info", twoHosts]);
  assert.match(stdout, /^3,042 events over /);
  assert.match(stdout, /^host1 +1,520 /m);
  for (const title of ["Tracks", "Steps \\(24\\)", "Tools"])
    assert.match(stdout, new RegExp(`^${title}`, "m"));
});

test("--host loads one host", async () => {
  const { hosts, events } = await cliJson(["info", twoHosts, "--host", "host1", "--json"]);
  assert.deepEqual([hosts.map(({ name }) => name), events], [["host1"], 1520]);
});

test("a loaded range holds what a search of that range finds", async () => {
  const hitsOf = async (...flags) => {
    const args = ["search", "", twoHosts, "--host", "host0", "--json", "--limit", "9999"];
    const { hits } = await cliJson([...args, ...flags]);
    return hits.map(({ name, startMs, durationMs }) => `${startMs} ${durationMs} ${name}`).sort();
  };
  const expected = await hitsOf("--start-ms", "200", "--end-ms", "300");
  assert.ok(expected.length > 10 && expected.length < 3000);
  assert.deepEqual(await hitsOf("--load-start-ms", "200", "--load-end-ms", "300"), expected);
});

test("search is blind to case, and its total is exact past the limit", async () => {
  const args = ["search", "Gemm", "-", "--limit", "2", "--offset", "1"];
  const { total, hits } = await cliJson([...args, "--json"], { input });
  assert.equal(total, 3);
  assert.deepEqual(
    hits.map(({ id, name, startMs, durationMs }) => [typeof id, name, startMs, durationMs]),
    [
      ["number", "GEMM small", 3, 0.5],
      ["number", "gemm", 5, 3],
    ],
  );
  assert.match(
    (await runCli(args, { input })).stdout,
    /GEMM small\n.*gemm\n\n3 events match; 2 shown/,
  );
});

test("a search that finds nothing succeeds", async () => {
  assert.deepEqual(await cliJson(["search", "zzz", "-", "--json"], { input }), {
    total: 0,
    hits: [],
  });
});

test("top gives count, total, self time and percentiles", async () => {
  const rows = await cliJson(["top", "-", "--json", "--sort", "self", "--track", "thread 1"], {
    input,
  });
  assert.deepEqual(
    rows.map(({ name, count, totalMs, selfMs, minMs, p99Ms }) => [
      name,
      count,
      totalMs,
      selfMs,
      minMs,
      p99Ms,
    ]),
    [
      ["Train", 1, 10, 5.5, 10, 10],
      ["gemm", 2, 4, 4, 1, 3],
      ["GEMM small", 1, 0.5, 0.5, 0.5, 0.5],
    ],
  );
});

test("top's CSV quotes names and disarms formulae", async () => {
  const { stdout } = await runCli(["top", "-", "--csv", "--track", "loader"], { input });
  assert.equal(
    stdout,
    `name,count,totalMs,selfMs,minMs,p50Ms,p90Ms,p99Ms,maxMs\n"'=cmd(""a,b"")",1,4,4,4,4,4,4,4\n`,
  );
});

test("top says how many names it left out", async () => {
  const { stdout } = await runCli(["top", "-", "--limit", "1"], { input });
  assert.match(stdout, /10\.00 ms +5\.500 ms +1 .* Train\n… and 3 more names/);
});
