/** Monitor, continuous profiling and ProfileAnalysis. */

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { rpcError, startMock, XSPACE } from "../capture/support/mock-target.mjs";
import { filesIn, untilPhase } from "../capture/support/probes.mjs";
import { runProxy } from "../capture/support/proxy.mjs";

const bytes = (text) => Buffer.from(text);

function recordsContinuously() {
  let count = 0;
  return {
    StartContinuousProfiling: () => ({}),
    GetSnapshot: () => ({ xspace: bytes(`snapshot ${++count}`) }),
    StopContinuousProfiling: () => ({}),
  };
}

test("Monitor gives the figures of the level that the server answered at", async (t) => {
  const Monitor = ({ monitoringLevel }) => ({
    data: bytes("Utilization: 40%"),
    monitorResult: {
      ...{ responseType: monitoringLevel === 1 ? 1 : 3, matrixUnitUtilizationPercent: 40 },
      ...{ deviceIdleTimePercent: 5, stepTimeMsAvg: 2, stepTimeMsMin: 1, stepTimeMsMax: 3 },
    },
  });
  const [proxy, mock] = [await runProxy(t), await startMock(t, { Monitor })];
  assert.deepEqual(await proxy.monitor({ target: mock.address }), {
    ...{ text: "Utilization: 40%", matrixUnitUtilizationPercent: 40 },
    ...{ deviceIdlePercent: null, stepTimeMs: null, infeedPercent: null },
  });
  const sample = await proxy.monitor({
    target: mock.address,
    level: 2,
    durationMs: 5,
    timestamp: true,
  });
  assert.deepEqual(
    [sample.deviceIdlePercent, sample.stepTimeMs],
    [5, { average: 2, min: 1, max: 3 }],
  );
  assert.deepEqual(mock.requests("Monitor")[1], {
    durationMs: "5",
    monitoringLevel: 2,
    timestamp: true,
  });
});

test("a method that the server lacks is named", async (t) => {
  const [proxy, { address }] = [await runProxy(t), await startMock(t, {})];
  const lacks = (method) => ({
    code: "unimplemented",
    message: RegExp(`does not offer .*${method}`),
  });
  await assert.rejects(proxy.monitor({ target: address }), lacks("Monitor"));
  await assert.rejects(proxy.sessions(address), lacks("EnumSessions"));
  for (const [options, method] of [
    [{ continuous: true }, "StartContinuousProfiling"],
    [{ workers: ["w0"] }, "NewSession"],
  ]) {
    const { hosts } = await proxy.capture({ targets: [address], ...options });
    assert.match(hosts[0].error.message, lacks(method).message);
  }
});

test("each snapshot of a continuous capture is a run, and so is its stop", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, recordsContinuously())];
  const capture = await proxy.start({ targets: [mock.address], continuous: true });
  await untilPhase(capture, "recording");
  assert.equal((await capture.snapshot()).snapshots, 1);
  assert.equal(await (await capture.download())[0].text(), "snapshot 1");
  await capture.stop();

  const { state, hosts } = await capture.wait();
  assert.equal(state, "done");
  const contents = hosts[0].files.map(({ path }) => readFileSync(path, "utf8"));
  assert.deepEqual(contents, ["snapshot 1", "snapshot 2"]);
  assert.equal(await (await capture.download())[0].text(), "snapshot 2");
  assert.equal(mock.calls("StopContinuousProfiling").length, 1);
  await assert.rejects(capture.snapshot(), { code: "invalid-argument" });
});

test("continuous profiling is stopped however the capture ends", async (t) => {
  const failing = { GetSnapshot: () => Promise.reject(rpcError("INTERNAL", "broken")) };
  const endings = {
    cancel: [({ capture }) => capture.cancel().then(() => capture.wait())],
    "a signal": [({ proxy }) => (proxy.child.kill("SIGINT"), proxy.exited)],
    "a parent that is gone": [({ proxy }) => (proxy.child.stdin.destroy(), proxy.exited)],
    "a failed snapshot": [({ capture }) => capture.snapshot(), failing],
  };
  for (const [name, [end, methods]] of Object.entries(endings)) {
    await t.test(name, async (t) => {
      const proxy = await runProxy(t, ["--exit-with-stdin"]);
      const mock = await startMock(t, { ...recordsContinuously(), ...methods });
      const capture = await proxy.start({ targets: [mock.address], continuous: true });
      await untilPhase(capture, "recording");
      await end({ proxy, capture });
      assert.equal(mock.calls("StopContinuousProfiling").length, 1);
    });
  }
});

test("somebody else's continuous profiling is left running", async (t) => {
  const taken = () => Promise.reject(rpcError("ALREADY_EXISTS", "already running"));
  const mock = await startMock(t, { ...recordsContinuously(), StartContinuousProfiling: taken });
  const options = { targets: [mock.address], continuous: true, attempts: 1 };
  assert.equal((await (await runProxy(t)).capture(options)).hosts[0].error.code, "busy");
  assert.deepEqual(mock.calls("StopContinuousProfiling"), []);
});

test("a worker list goes to the master, whose files make the run", async (t) => {
  const NewSession = ({ repositoryRoot, sessionId, hosts }) => {
    mkdirSync(join(repositoryRoot, sessionId), { recursive: true });
    for (const host of hosts)
      writeFileSync(join(repositoryRoot, sessionId, `${host}.xplane.pb`), XSPACE);
    return {};
  };
  const [proxy, mock] = [await runProxy(t), await startMock(t, { NewSession })];
  const capture = await proxy.start({
    targets: [mock.address],
    workers: ["w0", "w1"],
    durationMs: 9,
  });
  const { run } = await capture.wait();
  assert.equal(mock.requests("NewSession")[0].request.opts.durationMs, "9");
  assert.equal(filesIn(proxy.logdir)[0], `plugins/profile/${run}/w0.xplane.pb`);
  assert.deepEqual(
    (await capture.download()).map((f) => f.name),
    ["w0.xplane.pb", "w1.xplane.pb"],
  );
});

test("a master's bucket, and its errors, are passed on", async (t) => {
  const replies = [{}, { errorMessage: bytes("no access") }];
  const mock = await startMock(t, { NewSession: () => replies.shift() });
  const proxy = await runProxy(t, ["--remote-logdir", "gs://bucket/logs/"]);
  const options = { targets: [mock.address], workers: ["w0"] };
  const { run, hosts } = await proxy.capture(options);
  assert.equal(hosts[0].remotePath, `gs://bucket/logs/plugins/profile/${run}`);
  assert.match((await proxy.capture(options)).hosts[0].error.message, /no access/);
});

test("stored sessions are listed and read", async (t) => {
  const sessions = [{ sessionId: bytes("r1"), availableTools: [bytes("trace_viewer")] }];
  const mock = await startMock(t, {
    EnumSessions: () => ({ sessions }),
    GetSessionToolData: () => ({ outputFormat: bytes("json\r\nX: y"), output: bytes("[1]") }),
  });
  const [proxy, target] = [await runProxy(t), mock.address];
  assert.deepEqual(await proxy.sessions(target), [{ id: "r1", tools: ["trace_viewer"] }]);

  const query = {
    target,
    run: "train/r1",
    tool: "trace_viewer",
    host: "h0",
    parameters: { a: "1" },
  };
  const { format, data } = await proxy.toolData(query);
  assert.deepEqual([format, Buffer.from(data).toString()], ["jsonX:y", "[1]"]);
  assert.deepEqual(mock.requests("GetSessionToolData"), [
    {
      repositoryRoot: join(proxy.logdir, "train/plugins/profile"),
      ...{ sessionId: "r1", toolName: "trace_viewer", hostName: "h0", parameters: { a: "1" } },
    },
  ]);

  sessions[0].sessionId = bytes("../r1");
  await assert.rejects(proxy.sessions(target), { code: "bad-name" });
});
