/** `serve` finds the runs and hosts that `open()` does. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "tracelane";
import { logdirs } from "../engine/support/logdirs.mjs";
import { routesOver, serve, writeLogdir } from "../routes/support/logdir.mjs";
import { tempDir } from "../support/temp.mjs";

async function infoOf(source, options) {
  const trace = await open(source, options);
  await trace.close();
  return trace.info;
}

const hostsOf = ({ hosts }) => hosts.map(({ name, events }) => [name, events]);

test("each run of the catalog opens as it does from disk", async (t) => {
  const root = join(tempDir(), "logs");
  Object.values(logdirs).forEach(({ files }, i) =>
    writeLogdir(files, join(root, `${i}`, "x".repeat(i + 1))),
  );
  const server = await serve(t, [root]);
  const { runs } = await server.api("catalog");
  assert.deepEqual(
    runs.map(({ name }) => `logs/${name}`).sort(),
    (await infoOf(root)).runs.map(({ name }) => name).sort(),
  );
  assert.equal(runs.length, Object.values(logdirs).flatMap((each) => each.runs).length);
  for (const { name, files } of runs) {
    const served = await infoOf(
      files.map(({ path, url }) => ({ path, data: new URL(url, server.url) })),
    );
    assert.deepEqual(hostsOf(served), hostsOf(await infoOf(root, { run: `logs/${name}` })), name);
  }
});

test("the routes list a host for each process, and take its files' names too", async (t) => {
  const cycles = logdirs["cycles of two ranks"].files;
  const logdir = writeLogdir(cycles, join(tempDir(), "cycles"));
  writeLogdir(logdirs["a folder for each rank"].files, join(logdir, "../folders"));
  const routes = routesOver(t, join(logdir, ".."));
  assert.deepEqual(await routes.json("runs"), ["folders", "cycles"]);
  const steps = async (run, host) => {
    const { traceEvents } = await routes.json("data", { run, host, tag: "trace_viewer" });
    return traceEvents.filter(({ cat }) => cat === "user_annotation").map(({ name }) => name);
  };
  for (const run of ["folders", "cycles"]) {
    const hosts = await routes.json("hosts", { run, tag: "trace_viewer@" });
    assert.deepEqual(hosts, [{ hostname: "rank 0" }, { hostname: "rank 1" }]);
  }
  assert.equal(new Set(await steps("cycles", "rank 1")).size, 15);
  const stem = Object.keys(cycles)[0].replace(".pt.trace.json", "");
  assert.equal(new Set(await steps("cycles", stem)).size, 5);
  assert.equal(new Set(await steps("folders/dp_rank_1", "rank 1")).size, 5);
});
