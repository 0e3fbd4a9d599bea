/** `tracelane capture` and `tracelane monitor`, against the tests' own server. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { encode } from "../routes/support/encode.mjs";
import { recorded } from "../routes/support/logdir.mjs";
import { cliJson, runCli, startCli } from "../support/cli.mjs";
import { serveFolders } from "../support/static-server.mjs";
import { tempDir } from "../support/temp.mjs";
import { busy, recordsUntilStopped, startMock, XSPACE } from "./support/mock-target.mjs";
import { filesIn, until } from "./support/probes.mjs";
import "./support/proxy.mjs";

const answers = { Profile: () => ({ xspace: XSPACE }) };

function capture(args, logdir = tempDir()) {
  return { logdir, ...startCli(["capture", ...args, "--logdir", logdir]) };
}

test("the flags reach the target, and the file's path is the only output", async (t) => {
  const mock = await startMock(t, answers);
  const flags = "--duration-ms 7 --host-tracer-level 3 --python-tracer-level 1 --no-hlo-protos";
  const settings = ["mode=a=b", "chips=2", "deep=true"].flatMap((setting) => ["--set", setting]);
  const { status, stdout } = await capture([mock.address, ...flags.split(" "), ...settings]).exited;
  assert.equal(status, 0);
  assert.deepEqual(readFileSync(stdout.trimEnd()), XSPACE);

  const { opts } = mock.requests("Profile")[0];
  assert.deepEqual([opts.durationMs, opts.hostTracerLevel, opts.pythonTracerLevel], ["7", 3, 1]);
  assert.deepEqual([opts.enableHloProto, opts.includeDatasetOps], [false, true]);
  assert.deepEqual(opts.advancedConfiguration, {
    mode: { stringValue: "a=b" },
    chips: { int64Value: "2" },
    deep: { boolValue: true },
  });
});

test("one host's failure sets the exit status and loses no other's data", async (t) => {
  const good = await startMock(t, answers);
  const bad = await startMock(t, { Profile: () => Promise.reject(busy()) });
  const cli = capture([`${good.address},${bad.address}`, "--attempts", "2", "--json"]);
  const { status, stdout, stderr } = await cli.exited;
  assert.equal(status, 1);
  const outcomes = JSON.parse(stdout).hosts.map(({ phase, attempt }) => `${phase} ${attempt}`);
  assert.deepEqual(outcomes, ["saved 1", "failed 2"]);
  assert.match(stderr, /is busy.*\n {2}Wait for the other capture/);
  assert.equal(filesIn(cli.logdir).length, 1);
});

test("where nothing listens, it says how to start the server", async (t) => {
  const mock = await startMock(t, answers);
  mock.die();
  const { status, stderr } = await capture([mock.address, "--attempts", "1"]).exited;
  assert.equal(status, 1);
  assert.match(stderr, /Nothing is listening.*\n.*jax\.profiler\.start_server/);
});

test("a web server's port is told from a profiler's", async (t) => {
  const server = await serveFolders({});
  t.after(server.close);
  const { status, stderr } = await capture([new URL(server.url).host]).exited;
  assert.equal(status, 1);
  assert.match(stderr, /A web server answers.*\n.*not a dashboard's/);
});

test("the summary counts the steps, and says what to try if there are none", async (t) => {
  const summaryOf = async (xspace) => {
    const { address } = await startMock(t, { Profile: () => ({ xspace }) });
    const { status, stderr } = await capture([address]).exited;
    assert.equal(status, 0);
    return stderr;
  };
  const whole = await summaryOf(recorded("tf-keras-input-bound"));
  assert.match(whole, /Events: 3,061\. Steps: 10\..*\nTo view it/);

  const oneOp = {
    2: "/host:CPU",
    3: { 1: 1n, 4: { 1: 1n, 3: 5n } },
    4: { 1: 1n, 2: { 1: 1n, 2: "op" } },
  };
  assert.match(await summaryOf(encode({ 1: oneOp })), /Steps: 0\..*\n.*shorter than a step/);
});

test("a second Ctrl-C drops the data", async (t) => {
  const mock = await startMock(t, { Profile: () => new Promise(() => {}), Terminate: () => ({}) });
  const cli = capture([mock.address, "--duration-ms", "600000"]);
  await cli.waitFor(/recording/);
  cli.child.kill("SIGINT");
  await until(() => mock.calls("Terminate").length);
  // Signals that come close together count as one.
  await sleep(1000);
  const { status, stderr } = await cli.stop("SIGINT");
  assert.equal(status, 1);
  assert.match(stderr, /was cancelled/);
  assert.deepEqual(filesIn(cli.logdir), []);
});

test("a command that is killed leaves its proxy to save the data", async (t) => {
  const mock = await startMock(t, recordsUntilStopped());
  const cli = capture([mock.address, "--duration-ms", "600000"]);
  await cli.waitFor(/recording/);
  await cli.stop("SIGKILL");
  await until(() => filesIn(cli.logdir).some((path) => path.endsWith(".xplane.pb")));
});

test("timed snapshots are printed as they are saved, and the stop frees the profiler", async (t) => {
  const mock = await startMock(t, {
    StartContinuousProfiling: () => ({}),
    GetSnapshot: () => ({ xspace: XSPACE }),
    StopContinuousProfiling: () => ({}),
  });
  const cli = capture([mock.address, "--snapshot-every-ms", "200"]);
  await cli.waitFor(/xplane\.pb\n.*xplane\.pb\n/);
  const { status, stdout } = await cli.stop("SIGINT");
  assert.equal(status, 0);
  const saved = filesIn(cli.logdir).map((path) => join(cli.logdir, path));
  assert.deepEqual(stdout.trimEnd().split("\n").sort(), saved);
  assert.ok(saved.length >= 3);
  assert.equal(mock.calls("StopContinuousProfiling").length, 1);
});

test("wrong calls are explained before anything is dialled", async (t) => {
  const mock = await startMock(t, answers);
  for (const [args, message] of [
    [["grpc:"], /grpc\+insecure:.*grpc\+ssl:/],
    [[mock.address, mock.address], /listed twice/],
    [[mock.address, "--duration-ms", "0"], /above zero/],
    [[mock.address, "--duration-ms", "5", "--continuous"], /cannot be used with/],
    [[mock.address, "--host-tracer-level", "4"], /from 0 to 3/],
    [[mock.address, "--set", "mode"], /KEY=VALUE/],
  ]) {
    const { status, stderr } = await capture(args).exited;
    assert.equal(status, 2, stderr);
    assert.match(stderr, message);
  }
  assert.deepEqual(mock.calls("Profile"), []);
});

test("monitor prints samples until their count or Ctrl-C", async (t) => {
  const monitorResult = { responseType: 1, matrixUnitUtilizationPercent: 41.5 };
  const mock = await startMock(t, {
    Monitor: ({ timestamp }) => ({
      data: Buffer.from(timestamp ? "12:00 \x1b[2J\n" : ""),
      monitorResult,
    }),
  });
  const args = ["monitor", mock.address, "--duration-ms", "10"];
  const { stdout } = await runCli([...args, "--count", "2", "--timestamp", "--level", "2"]);
  assert.equal(stdout, "12:00 \\u001b[2J\n".repeat(2));
  assert.equal(mock.requests("Monitor")[0].monitoringLevel, 2);
  const sample = await cliJson([...args, "--count", "1", "--json"]);
  assert.deepEqual([sample.matrixUnitUtilizationPercent, sample.stepTimeMs], [41.5, null]);

  const endless = startCli(args);
  await endless.waitFor(/(matrix units 41\.5%\n){3}/);
  assert.equal((await endless.stop("SIGINT")).status, 0);
});
