/** With room for one trace, whatever a client fails to let go of would block every other run. */

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { generateProfile } from "../../bench/generate/index.mjs";
import { recorded, routesOver, serve, writeLogdir } from "../routes/support/logdir.mjs";

const logdir = writeLogdir({ "small/h.xplane.pb": recorded("jax-two-hosts") });
mkdirSync(join(logdir, "large"));
generateProfile(join(logdir, "large/h.xplane.pb"), { format: "xspace", events: 250_000 });

const window = (run) => ({ run, tag: "trace_viewer@", resolution: 10 });

test("clients that leave during a load free it, and what was queued for them", async (t) => {
  const runs = Array.from({ length: 50 }, (_, i) => `run${i}`);
  const data = join(logdir, "large/h.xplane.pb");
  const files = runs.map((run) => ({ path: `${run}/h.xplane.pb`, data }));
  files.push({ path: "small/h.xplane.pb", data: join(logdir, "small/h.xplane.pb") });
  const routes = routesOver(t, files, { memoryBudgetBytes: 1 });

  const leaving = new AbortController();
  const left = runs.map((run) => routes.get("data", window(run), { signal: leaving.signal }));
  while (routes.cacheStatistics().loads === 0) await new Promise(setImmediate);
  leaving.abort();
  assert.ok((await Promise.all(left)).every(({ ok }) => !ok));
  assert.ok((await routes.json("data", window("small"))).traceEvents.length > 0);
  assert.equal(routes.cacheStatistics().loads, 2);
});

test("a load goes on for the clients that stay", async (t) => {
  const routes = routesOver(t, logdir);
  const leaving = new AbortController();
  const left = routes.get("data", window("large"), { signal: leaving.signal });
  const staying = routes.json("data", window("large"));
  while (routes.cacheStatistics().loads === 0) await new Promise(setImmediate);
  leaving.abort();
  assert.equal((await left).ok, false);
  assert.ok((await staying).traceEvents.length > 0);
  assert.equal(routes.cacheStatistics().loads, 1);
});

async function digestOf(stream) {
  const hash = createHash("sha256");
  let sizeBytes = 0;
  for await (const piece of stream) {
    hash.update(piece);
    sizeBytes += piece.length;
  }
  return { sizeBytes, hash: hash.digest("hex") };
}

test("a client that stops reading stalls nobody, and later gets all of its reply", async (t) => {
  const routes = routesOver(t, logdir, { memoryBudgetBytes: 1 });
  const whole = () => routes.get("data", { run: "large", tag: "trace_viewer" });
  const expected = await digestOf((await whole()).body);
  assert.ok(expected.sizeBytes > 20 << 20, "more than is buffered");

  const stalled = await whole();
  await routes.json("data", window("small"));
  assert.equal(routes.cacheStatistics().openTraces, 1);
  assert.deepEqual(await digestOf(stalled.body), expected);
  assert.equal(routes.cacheStatistics().loads, 3);
});

test("over HTTP, neither closed nor idle connections hold up another run", async (t) => {
  const server = await serve(t, [logdir, "--memory-budget-mib", "1"]);
  const request = (query) =>
    get(`${server.url}data/plugin/profile/data?${new URLSearchParams(query)}`).on(
      "error",
      () => {},
    );

  const leaving = Array.from({ length: 50 }, () => request(window("large")));
  while ((await server.api("status")).cache.loads === 0);
  for (const client of leaving) client.destroy();
  assert.ok((await server.json("data", window("small"))).traceEvents.length > 0);

  const idle = request({ run: "large", tag: "trace_viewer" });
  t.after(() => idle.destroy());
  await once(idle, "response");
  assert.ok((await server.json("data", window("small"))).traceEvents.length > 0);
});
