import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { busy, recordsUntilStopped, rpcError } from "../capture/support/mock-target.mjs";
import { startMock, XSPACE } from "../capture/support/mock-target.mjs";
import { filesIn, until, untilPhase } from "../capture/support/probes.mjs";
import { runProxy } from "../capture/support/proxy.mjs";

const returnsProfile = { Profile: () => ({ xspace: XSPACE }) };

test("a capture saves the XSpace as a run, and serves it", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, returnsProfile)];
  const capture = await proxy.start({ targets: [mock.address] });
  const { state, run, hosts } = await capture.wait();

  assert.equal(state, "done");
  assert.match(run, /^\d{4}(_\d\d){5}$/);
  const path = `plugins/profile/${run}/${mock.hostName}.xplane.pb`;
  assert.deepEqual(filesIn(proxy.logdir), [path]);
  assert.deepEqual(readFileSync(join(proxy.logdir, path)), XSPACE);
  assert.deepEqual([hosts[0].phase, hosts[0].attempt, hosts[0].bytes], ["saved", 1, XSPACE.length]);
  const [file] = await capture.download();
  assert.equal(file.name, `${mock.hostName}.xplane.pb`);
  assert.deepEqual(Buffer.from(await file.arrayBuffer()), XSPACE);
  assert.deepEqual((await proxy.captures())[0].status, capture.status);
});

test("the request carries the defaults, or the options given", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, returnsProfile)];
  await proxy.capture({ targets: [mock.address] });
  await proxy.capture({
    targets: [mock.address],
    ...{ durationMs: 77, hostTracerLevel: 3, deviceTracerLevel: 0, pythonTracerLevel: 1 },
    ...{ datasetOps: false, hloProtos: false },
    advancedConfiguration: { mode: "compute", on: true, cores: -2 },
  });
  const [plain, custom] = mock.requests("Profile");

  assert.equal(plain.emitXspace, true);
  assert.deepEqual(plain.opts, {
    ...{ version: 1, durationMs: "2000", startTimestampNs: "0", advancedConfiguration: {} },
    ...{ hostTracerLevel: 2, deviceTracerLevel: 1, pythonTracerLevel: 0 },
    ...{ includeDatasetOps: true, enableHloProto: true },
  });
  assert.equal(custom.durationMs, "77");
  assert.deepEqual(custom.opts, {
    ...{ version: 1, durationMs: "77", startTimestampNs: "0" },
    ...{ hostTracerLevel: 3, deviceTracerLevel: 0, pythonTracerLevel: 1 },
    ...{ includeDatasetOps: false, enableHloProto: false },
    advancedConfiguration: {
      mode: { stringValue: "compute" },
      on: { boolValue: true },
      cores: { int64Value: "-2" },
    },
  });
  assert.notEqual(plain.sessionId, custom.sessionId);
});

test("stop sends Terminate and keeps the data", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, recordsUntilStopped())];
  const capture = await proxy.start({ targets: [mock.address], durationMs: 600_000 });
  await untilPhase(capture, "recording");
  await until(async () => (await capture.poll()).hosts[0].elapsedMs > 50);
  assert.equal((await capture.stop()).stopRequested, true);

  assert.equal((await capture.wait()).hosts[0].bytes, XSPACE.length);
  const [{ sessionId }] = mock.requests("Profile");
  assert.deepEqual(mock.requests("Terminate"), [{ sessionId }]);
});

test("a host that is past its duration shows as collecting", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, recordsUntilStopped())];
  const capture = await proxy.start({ targets: [mock.address], durationMs: 1 });
  await untilPhase(capture, "collecting");
  assert.equal(capture.status.state, "running");
});

test("cancel drops the data, that of finished hosts too", async (t) => {
  const proxy = await runProxy(t);
  const [quick, slow] = [
    await startMock(t, returnsProfile),
    await startMock(t, recordsUntilStopped()),
  ];
  const capture = await proxy.start({
    targets: [quick.address, slow.address],
    durationMs: 600_000,
  });
  await until(async () => (await capture.poll()).hosts[0].bytes && slow.calls("Profile").length);
  await capture.cancel();

  assert.equal((await capture.wait()).state, "cancelled");
  await until(() => slow.calls("Profile")[0].cancelled);
  assert.deepEqual(readdirSync(join(proxy.logdir, "plugins/profile")), []);
  await assert.rejects(capture.download(), { code: "nothing-captured" });
});

test("the delay passes before the target is called, and a stop ends it", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, returnsProfile)];
  const capture = await proxy.start({ targets: [mock.address], delayMs: 600_000 });
  await until(async () => (await capture.poll()).hosts[0].elapsedMs > 200);
  assert.equal(capture.status.hosts[0].phase, "waiting");
  await capture.stop();
  assert.equal((await capture.wait()).hosts[0].error.code, "stopped-early");
  assert.deepEqual(mock.requests("Profile"), []);
});

test("hosts share a start time, and each has its own outcome", async (t) => {
  const proxy = await runProxy(t);
  const broken = { Profile: () => Promise.reject(rpcError("INTERNAL", "no \u001b[31mCUPTI")) };
  const mocks = await Promise.all(
    [returnsProfile, broken, returnsProfile].map((m) => startMock(t, m)),
  );
  const beforeNs = BigInt(Date.now()) * 1_000_000n;
  const { state, hosts } = await proxy.capture({ targets: mocks.map((mock) => mock.address) });

  const starts = new Set(mocks.map((mock) => mock.requests("Profile")[0].opts.startTimestampNs));
  assert.equal(starts.size, 1);
  assert.ok(BigInt([...starts][0]) > beforeNs);
  assert.equal(state, "done");
  assert.deepEqual(
    hosts.map((host) => host.phase),
    ["saved", "failed", "saved"],
  );
  assert.match(hosts[1].error.message, /status 13: no {2}\[31mCUPTI/);
  assert.equal(hosts[1].attempt, 1);
  assert.equal(filesIn(proxy.logdir).length, 2);
});

test("a busy or empty target is tried again, after a growing pause", async (t) => {
  const proxy = await runProxy(t);
  const answers = [() => Promise.reject(busy()), () => ({ emptyTrace: true, xspace: XSPACE })];
  const mock = await startMock(t, { Profile: () => (answers.shift() ?? returnsProfile.Profile)() });
  const [host] = (await proxy.capture({ targets: [mock.address], durationMs: 1 })).hosts;
  assert.deepEqual([host.phase, host.attempt, host.error], ["saved", 3, null]);
  assert.ok(host.elapsedMs >= 1400, `${host.elapsedMs} ms`);
});

test("the last attempt's failure says what to try", async (t) => {
  const proxy = await runProxy(t);
  const held = await startMock(t, { Profile: () => Promise.reject(busy()) });
  const idle = await startMock(t, { Profile: () => ({ emptyTrace: true }) });
  const targets = [held.address, idle.address];
  const { state, hosts } = await proxy.capture({ targets, durationMs: 1, attempts: 2 });

  assert.equal(state, "failed");
  assert.deepEqual(
    hosts.map((host) => host.error.code),
    ["busy", "empty-trace"],
  );
  assert.match(hosts[0].error.advice, /other capture/);
  assert.match(hosts[1].error.advice, /idle.*shorter than a step/);
  assert.equal(held.requests("Profile").length, 2);
  assert.deepEqual(readdirSync(join(proxy.logdir, "plugins/profile")), []);
});

test("a target that comes up late is reached", async (t) => {
  const [proxy, gone] = [await runProxy(t), await startMock(t, {})];
  gone.die();
  const capture = await proxy.start({ targets: [`localhost:${gone.port}`], attempts: 50 });
  const error = await until(async () => (await capture.poll()).hosts[0].error);
  assert.equal(error.code, "unreachable");
  assert.match(error.message, /Nothing is listening/);
  assert.match(error.advice, new RegExp(`start_server\\(${gone.port}\\)`));

  await startMock(t, returnsProfile, { port: gone.port });
  assert.equal((await capture.wait()).state, "done");
});

test("a target that dies in mid-capture is reported as lost", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, recordsUntilStopped())];
  const capture = await proxy.start({ targets: [mock.address], durationMs: 600_000 });
  await until(() => mock.calls("Profile").length);
  mock.die();
  const [host] = (await capture.wait()).hosts;
  assert.deepEqual([host.error.code, host.attempt], ["connection-lost", 1]);
});

test("a proxy that is told to exit first saves what is being recorded", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, recordsUntilStopped())];
  await proxy.start({ targets: [mock.address], durationMs: 600_000 });
  await until(() => mock.calls("Profile").length);
  proxy.child.kill("SIGTERM");
  assert.deepEqual(await proxy.exited, [0, null]);
  assert.match(filesIn(proxy.logdir).join(), /\.xplane\.pb$/);
});

test("wrong options are refused by name", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, returnsProfile)];
  for (const [options, message] of [
    [{ targets: [] }, /1 to 256 targets/],
    [{ targets: mock.address }, /targets must be a list/],
    [{ targets: [mock.address, `grpc://${mock.address}`] }, /listed twice/],
    [{ durationMs: 0 }, /durationMs must be a whole number from 1/],
    [{ hostTracerLevel: 4 }, /hostTracerLevel/],
    [{ hloProtos: "yes" }, /hloProtos must be true or false/],
    [{ advancedConfiguration: { x: 1.5 } }, /"x"/],
    [{ duration: 5 }, /Unknown option "duration"/],
    [{ workers: ["w0"], continuous: true }, /worker list/],
  ]) {
    const refused = proxy.start({ targets: [mock.address], ...options });
    await assert.rejects(refused, { code: "invalid-argument", message });
  }
  assert.deepEqual(await proxy.captures(), []);
});
