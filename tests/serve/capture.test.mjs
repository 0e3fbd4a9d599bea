/** What `tracelane serve` does through the proxy. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "tracelane/capture";
import { busy, recordsUntilStopped, startMock, XSPACE } from "../capture/support/mock-target.mjs";
import { filesIn, until } from "../capture/support/probes.mjs";
import "../capture/support/proxy.mjs";
import { serve, writeLogdir } from "../routes/support/logdir.mjs";
import { tempDir } from "../support/temp.mjs";

async function clientOf(server) {
  return connect(new URL((await server.api("catalog")).captureUrl, server.url));
}

test("a page captures through the server, into its logdir", async (t) => {
  const server = await serve(t, [tempDir(), "--base-path", "/lane"]);
  const mock = await startMock(t, { Profile: () => ({ xspace: XSPACE }) });
  const client = await clientOf(server);
  const capture = await client.start({ targets: [mock.address] });
  const { run } = await capture.wait();
  assert.equal(await (await capture.download())[0].text(), String(XSPACE));
  await until(async () => (await server.json("runs")).includes(run));
  const elsewhere = `[::ffff:127.0.0.1]:${mock.port}`;
  await assert.rejects(client.start({ targets: [elsewhere] }), { code: "target-not-allowed" });
});

test("a capture under way is saved when the server exits", async (t) => {
  const logdir = tempDir();
  const [server, mock] = [await serve(t, [logdir]), await startMock(t, recordsUntilStopped())];
  await (await clientOf(server)).start({ targets: [mock.address], durationMs: 600_000 });
  await until(() => mock.calls("Profile").length);
  await server.cli.stop("SIGINT");
  assert.equal(filesIn(logdir).length, 1);
});

test("capture_profile answers when the capture ends", async (t) => {
  const answers = [() => Promise.reject(busy()), () => Promise.reject(busy())];
  const mock = await startMock(t, { Profile: () => answers.shift()?.() ?? { xspace: XSPACE } });
  const server = await serve(t, [tempDir()]);
  const query = { service_addr: `grpc://${mock.address}`, duration: 5, python_tracer_level: 1 };

  const refused = await server.get("capture_profile", query);
  assert.equal(refused.status, 500);
  assert.match((await refused.json()).error, /is busy/);
  assert.match(
    (await server.json("capture_profile", { ...query, num_retry: 1 })).result,
    /^Captured/,
  );
  const { opts } = mock.requests("Profile")[2];
  assert.deepEqual(
    [opts.durationMs, opts.pythonTracerLevel, opts.includeDatasetOps],
    ["5", 1, true],
  );
});

test("--no-capture turns every way to capture off", async (t) => {
  const server = await serve(t, ["--no-capture"]);
  assert.equal((await server.api("catalog")).captureUrl, null);
  assert.equal((await fetch(`${server.url}api/capture/v1/info`)).status, 404);
  assert.equal((await server.get("capture_profile")).status, 500);
});

test("--analysis-service answers streaming requests", async (t) => {
  const mock = await startMock(t, {
    GetSessionToolData: () => ({ output: Buffer.from('{"remote":1}') }),
  });
  const logdir = writeLogdir({ "plugins/profile/r/h.tracetable": "" });
  const server = await serve(t, [
    logdir,
    "--analysis-service",
    mock.address,
    "--plugin-api",
    "old",
  ]);
  assert.deepEqual(await server.json("tools"), { r: ["trace_viewer@"] });

  const query = { run: "r", tag: "trace_viewer@", host: "h.", start_time_ms: "-1.5" };
  assert.deepEqual(await server.json("data", query), { remote: 1 });
  assert.deepEqual(mock.requests("GetSessionToolData")[0], {
    ...{ repositoryRoot: `${logdir}/plugins/profile`, sessionId: "r", hostName: "h" },
    ...{ toolName: "trace_viewer", parameters: { resolution: "8000", start_time_ms: "-1.5" } },
  });
  mock.die();
  assert.equal((await server.get("data", query)).status, 502);
});
