/** Captures from the profiler servers of JAX and TensorFlow, through the command line. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { open } from "tracelane";
import { runCli, startCli } from "../support/cli.mjs";
import { tempDir } from "../support/temp.mjs";
import { filesIn, until, untilPhase } from "./support/probes.mjs";
import { runProxy } from "./support/proxy.mjs";
import { startTarget } from "./support/real-target.mjs";
import { setTimeout as sleep } from "node:timers/promises";

/** Checks that each host has consecutive steps of the targets' loop, which sleeps 20 ms in each. */
async function checkSteps(source, hostCount = 1) {
  const trace = await open(source);
  const steps = await trace.steps().finally(() => trace.close());
  assert.equal(trace.info.hosts.length, hostCount);
  for (const { id } of trace.info.hosts) {
    const own = steps.filter(({ host, inferred }) => host === id && !inferred);
    assert.ok(own.length >= 2, `${own.length} steps`);
    assert.deepEqual(
      own.map((step) => step.number),
      own.map((_, i) => own[0].number + i),
    );
    assert.ok(own.every((step) => step.durationMs >= 20));
  }
  return { info: trace.info, steps };
}

function capture(args, logdir) {
  return startCli(["capture", ...args, "--logdir", logdir]);
}

for (const framework of ["jax", "tensorflow"]) {
  test(framework, async (t) => {
    const target = await startTarget(t, framework);

    await t.test("a whole capture", async () => {
      const logdir = tempDir();
      const { status, stdout, stderr } = await capture(
        [target.address, "--duration-ms", "3000"],
        logdir,
      ).exited;
      assert.equal(status, 0, stderr);
      assert.ok(stdout.includes(`${logdir}/${filesIn(logdir)[0]}`), stdout);
      assert.equal(filesIn(logdir).length, 1);
      await checkSteps(logdir);
    });

    await t.test("Ctrl-C stops early and keeps the data", async () => {
      const logdir = tempDir();
      const cli = capture([target.address, "--duration-ms", "600000"], logdir);
      await cli.waitFor(/recording/);
      await sleep(3000);
      const { status, stderr } = await cli.stop("SIGINT");
      assert.equal(status, 0, stderr);
      assert.ok((await checkSteps(logdir)).info.durationMs < 300_000);
    });

    await t.test("a second capture finds the profiler busy", async (t) => {
      const proxy = await runProxy(t);
      const options = { targets: [target.address], durationMs: 600_000, attempts: 1 };
      const both = await Promise.all([proxy.start(options), proxy.start(options)]);
      const refused = () => both.find(({ status }) => status.state === "failed");
      await until(async () => (await Promise.all(both.map((c) => c.poll())), refused()));
      assert.equal(refused().status.hosts[0].error.code, "busy");
      for (const capture of both) await capture.stop().then(() => capture.wait());
    });

    await t.test("Monitor is not offered", async () => {
      const { status, stderr } = await runCli(["monitor", target.address]);
      assert.equal(status, 1);
      assert.match(stderr, /does not offer ProfilerService\/Monitor/);
    });

    if (framework === "tensorflow") {
      await t.test("a profile that is not in the logdir is located", async () => {
        const { stderr } = await capture([target.address, "--remote-logdir", tempDir()], tempDir())
          .exited;
        assert.ok(existsSync(/own disk, at (\S+)/.exec(stderr)[1]));
      });
      return;
    }

    await t.test("two hosts record the same window", async (t) => {
      const [second, logdir] = [await startTarget(t, framework), tempDir()];
      const args = [target.address, second.address, "--duration-ms", "4000"];
      const { status, stderr } = await capture(args, logdir).exited;
      assert.equal(status, 0, stderr);
      const { info } = await checkSteps(logdir, 2);
      assert.ok(Math.abs(info.hosts[0].offsetMs - info.hosts[1].offsetMs) < 3000);
    });

    await t.test("snapshots follow each other, and leave the profiler free", async (t) => {
      const proxy = await runProxy(t);
      const continuous = await proxy.start({ targets: [target.address], continuous: true });
      await untilPhase(continuous, "recording");
      await sleep(2000);
      await continuous.snapshot();
      await sleep(2000);
      await continuous.stop();
      const [first, second] = (await continuous.wait()).hosts[0].files;
      const [before, after] = [await checkSteps(first.path), await checkSteps(second.path)];
      assert.ok(before.steps.at(-1).number < after.steps[0].number);
      assert.equal((await proxy.capture({ targets: [target.address], attempts: 1 })).state, "done");
    });

    await t.test("an idle job is explained", async (t) => {
      const idle = await startTarget(t, framework, ["--idle"]);
      const { status, stderr } = await capture([idle.address, "--duration-ms", "100"], tempDir())
        .exited;
      assert.equal(status, 1);
      assert.match(stderr, /The job may be idle/);
    });
  });
}
