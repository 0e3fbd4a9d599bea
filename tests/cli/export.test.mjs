import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { cliJson, cliPath, runCli, startCli } from "../support/cli.mjs";
import { fixture } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { chromeTrace, regularTrace, slice } from "../support/traces.mjs";

const mlp = fixture("recorded/jax-mlp-train/host0.xplane.pb");

async function exportedSlices(args, options) {
  const { traceEvents } = await cliJson(["export", ...args, "-o", "-"], options);
  return traceEvents.filter(({ ph }) => ph === "X");
}

test("the output's name chooses the format", async () => {
  const cwd = tempDir();
  const written = async (name, ...flags) => {
    const { status, stdout, stderr } = await runCli(["export", mlp, "-o", name, ...flags], { cwd });
    assert.deepEqual([status, stdout], [0, ""], stderr);
    return fs.readFileSync(join(cwd, name));
  };
  const { traceEvents } = JSON.parse(gunzipSync(await written("a.json.gz")));
  assert.equal(traceEvents.filter(({ ph }) => ph === "X").length, 3355);
  assert.equal((await written("a.parquet")).toString("latin1", 0, 4), "PAR1");
  assert.deepEqual(await written("a.bin", "--format", "xspace"), await written("a.xplane.pb"));
  assert.equal((await cliJson(["info", "a.bin", "--json"], { cwd })).format, "xspace");
  assert.equal(fs.readdirSync(cwd).length, 4);
});

test("a range keeps the events that meet it, whole and at their times", async () => {
  const args = ["-", "--start-ms", "0.012", "--end-ms", "0.031"];
  const slices = await exportedSlices(args, { input: regularTrace(10) });
  assert.deepEqual(
    slices.map(({ ts, dur, args }) => [ts, dur, args.i]),
    [
      [10, 5, 1],
      [20, 5, 2],
      [30, 5, 3],
    ],
  );
});

test("a resolution thins the events and keeps the long ones", async () => {
  const events = Array.from({ length: 5000 }, (_, i) => slice("short", 10 * i, 1));
  events[2500] = slice("long", 25_000, 9);
  const slices = await exportedSlices(["-", "--resolution", "100"], { input: chromeTrace(events) });
  assert.ok(slices.length >= 50 && slices.length <= 101, `${slices.length} slices`);
  assert.ok(slices.some(({ name }) => name === "long"));
});

test("derived events come only on request", async () => {
  const count = async (...flags) => (await exportedSlices([mlp, ...flags])).length;
  assert.equal(await count("--derived", "--track", "Steps"), 20);
  assert.ok((await count("--derived")) >= 3355 + 20);
});

test("an input is never overwritten, by any of its names", async () => {
  const cwd = tempDir();
  fs.mkdirSync(join(cwd, "run"));
  fs.copyFileSync(mlp, join(cwd, "run/a.xplane.pb"));
  fs.symlinkSync("run/a.xplane.pb", join(cwd, "link"));
  for (const [input, output] of [
    ["run/a.xplane.pb", "link"],
    ["run", "run/a.xplane.pb"],
    [".", "link"],
  ]) {
    const { status, stderr } = await runCli(["export", input, "-o", output], { cwd });
    assert.equal(status, 2, stderr);
    assert.match(stderr, /one of the inputs/);
  }
  assert.deepEqual(fs.readFileSync(join(cwd, "run/a.xplane.pb")), fs.readFileSync(mlp));
});

test("a write that fails half-way leaves the earlier file as it was", () => {
  const cwd = tempDir();
  fs.writeFileSync(join(cwd, "out.json"), "earlier");
  const script = 'ulimit -f 50 && exec "$@"';
  const args = ["-c", script, "sh", process.execPath, cliPath, "export", mlp, "-o", "out.json"];
  const { status, stderr } = spawnSync("sh", args, { cwd, encoding: "utf8" });
  assert.equal(status, 1, stderr);
  assert.match(stderr, /Could not write out\.json: .*too large/);
  assert.deepEqual(fs.readdirSync(cwd), ["out.json"]);
  assert.equal(fs.readFileSync(join(cwd, "out.json"), "utf8"), "earlier");
});

test("an interrupted export leaves nothing", async () => {
  const cwd = tempDir();
  const watcher = fs.watch(cwd);
  const { stop } = startCli(["export", "-", "-o", "out.parquet"], {
    cwd,
    input: regularTrace(300_000),
  });
  await once(watcher, "change");
  watcher.close();
  assert.equal((await stop("SIGINT")).signal, "SIGINT");
  assert.deepEqual(fs.readdirSync(cwd), []);
});

test("a missing folder is named", async () => {
  const { status, stderr } = await runCli(["export", mlp, "-o", "no/out.json"], { cwd: tempDir() });
  assert.equal(status, 1);
  assert.match(stderr, /Could not write no\/out\.json: .*no such file or directory/);
});
