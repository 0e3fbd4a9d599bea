/** The engine on the server, for a caller that gets only answers. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { diff, open } from "tracelane";
import { using } from "../analysis/support/tables.mjs";
import { saved } from "../formats/support/reading.mjs";
import { startCli } from "../support/cli.mjs";
import { fixture } from "../support/profiles.mjs";
import { answersOf, runFolder } from "./support/answers.mjs";

const { folder } = runFolder(2);

async function serve(t, logdir, ...flags) {
  const server = startCli(["serve", logdir, "--port", "0", "--no-capture", ...flags]);
  t.after(() => server.stop());
  const [url] = await server.waitFor(/http:\S+/);
  const urls = readdirSync(logdir).map((name) => `${url}api/files/${encodeURIComponent(name)}`);
  const openTraces = async () => (await (await fetch(`${url}api/status`)).json()).cache.openTraces;
  return { url, urls, options: { engineUrl: `${url}api/engine/` }, openTraces };
}

test("it gives the answers of an engine in the caller, and closing frees it", async (t) => {
  const { urls, options, openTraces } = await serve(t, folder, "--engine", "server");
  assert.deepEqual(await answersOf(urls, options), await answersOf(urls));
  const phases = new Set();
  const onProgress = ({ phase }) => phases.add(phase);
  await using(urls, async () => assert.ok((await openTraces()) > 0), { ...options, onProgress });
  assert.ok(phases.has("indexing"));
  while ((await openTraces()) > 0) await setTimeout(10);
});

test("each caller has a trace of its own, and two can be compared", async (t) => {
  const { urls, options } = await serve(t, folder, "--engine", "server");
  const [a, b, here] = await Promise.all([open(urls, options), open(urls, options), open(urls)]);
  t.after(() => here.close());
  const before = await b.steps();
  await a.align({ method: "manual", host: 1, offsetMs: 500 });
  assert.notDeepEqual(await a.steps(), before);
  assert.deepEqual(await b.steps(), before);
  assert.deepEqual(await diff(b, here), await diff(here, here));
});

test("a long call is cancelled there, and errors keep their codes", async (t) => {
  const { urls, options } = await serve(t, folder, "--engine", "server");
  const use = async (trace) => {
    const endless =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n";
    await assert.rejects(trace.sql(endless, { signal: AbortSignal.timeout(300) }), {
      code: "cancelled",
    });
    // This waits for every earlier call.
    await trace.align({ method: "wall-clock" });
    await assert.rejects(trace.event(1e9), { code: "invalid-argument" });
    assert.equal(trace.info.hosts.length, 1);
  };
  await using(urls, use, { ...options, hosts: ["rank 1"] });
  const broken = await serve(
    t,
    join(saved("a.trace.json", '{"traceEvents": [{"ph'), ".."),
    "--engine",
    "server",
  );
  await assert.rejects(open(broken.urls, broken.options), { code: "no-events" });
});

test("small runs, and files that are not the server's, are loaded by the caller", async (t) => {
  const { url, urls, options, openTraces } = await serve(t, folder);
  for (const source of [urls, fixture("recorded/jax-mlp-train")])
    await using(source, async () => assert.equal(await openTraces(), 0), options);
  await assert.rejects(open(`${url}api/files/none.json`, options), { code: "fetch-failed" });
});

test("past the budget, the older trace is closed and told why", async (t) => {
  const { urls, options } = await serve(
    t,
    folder,
    "--engine",
    "server",
    "--memory-budget-mib",
    "40",
  );
  const older = await open(urls, options);
  await using(urls, (trace) => trace.steps(), options);
  await assert.rejects(older.steps(), { code: "worker-crashed", message: /--memory-budget-mib/ });
});

test("it is guarded as the files are, and opens nothing else", async (t) => {
  const { options } = await serve(t, folder, "--engine", "server");
  let sessions = 0;
  async function replyTo(request) {
    const url = `${options.engineUrl}${++sessions}`;
    const first = { kind: "served", files: [], parameters: "{}" };
    const messages = [request.kind === "served" ? request : first, request];
    const body = JSON.stringify([...new Set(messages)].map((each, id) => ({ id, request: each })));
    await fetch(url, { method: "POST", body });
    return (await fetch(url)).text();
  }
  const outside = saved("secret.json", "[]");
  for (const url of [`files/${encodeURIComponent(outside)}`, `files/../${outside}`, outside]) {
    const reply = await replyTo({ kind: "served", files: [{ path: "a", url }], parameters: "{}" });
    assert.match(reply, /value\\":null/);
  }
  const load = { kind: "load", files: [{ path: "a", direct: outside }], parameters: "{}" };
  assert.match(await replyTo(load), /does not take that request/);

  const post = (body, headers) => fetch(`${options.engineUrl}x`, { method: "POST", body, headers });
  assert.equal((await post("[]", { Origin: "http://other.example" })).status, 401);
  assert.deepEqual([(await post("{")).status, (await post("[]")).status], [400, 410]);
});
