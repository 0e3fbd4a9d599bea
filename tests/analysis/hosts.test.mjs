import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { seededRandom } from "../../bench/generate/random.mjs";
import { fixture } from "../support/profiles.mjs";
import { assertNear, sum, toolRows, using } from "./support/tables.mjs";
import { jsonTrace, trainingJob } from "./support/training-job.mjs";

const HOSTS = 64;
const random = seededRandom(7);
/** Up to 20 steps either way. */
const skewsUs = Array.from({ length: HOSTS }, () => Math.round(400_000 * (random() - 0.5)));
const skewUs = (host) => skewsUs[host];
const offsetsOf = ({ hosts }) => hosts.map(({ offsetMs }) => offsetMs - hosts[0].offsetMs);
const explain = (options) =>
  using(trainingJob({ hosts: HOSTS, skewUs, ...options }), (t) => t.explain());

/** How far the hosts' last steps end apart. They truly end together. */
async function scatterMs(trace) {
  const ends = new Map((await trace.steps()).map((s) => [s.host, s.startMs + s.durationMs]));
  return Math.max(...ends.values()) - Math.min(...ends.values());
}

describe("clocks", () => {
  test("the skew of 64 hosts is recovered from their collectives as they open", () =>
    using(trainingJob({ hosts: HOSTS, skewUs }), async (trace) => {
      for (const [host, offsetMs] of offsetsOf(trace.info).entries()) {
        assertNear(offsetMs, 0, `host ${host}`, { slack: 0.005 });
        assert.equal(trace.info.hosts[host].clockMethod, "collectives");
        assert.ok(trace.info.hosts[host].clockUncertaintyMs < 0.005);
      }
      const byWallClock = await trace.align({ method: "wall-clock" });
      for (const [host, offsetMs] of offsetsOf(byWallClock).entries()) {
        assertNear(offsetMs, (skewsUs[host] - skewsUs[0]) / 1000, "skew", { slack: 1e-6 });
        assert.equal(byWallClock.hosts[host].clockMethod, "wall-clock");
      }
      assert.ok((await scatterMs(trace)) > 300);
      await trace.align({ method: "collectives" });
      assert.ok((await scatterMs(trace)) < 0.01);
    }));

  test("a loaded range keeps the wall clocks that it was cut by", async () => {
    const range = { startMs: 200, endMs: 300 };
    const timesIn = async (trace, scope) => {
      const { hits } = await trace.search("", { limit: 9999, ...scope });
      return hits.map(({ name, startMs, durationMs }) => `${startMs} ${durationMs} ${name}`).sort();
    };
    const twoHosts = fixture("recorded/jax-two-hosts");
    const expected = await using(twoHosts, async (trace) => {
      await trace.align({ method: "wall-clock" });
      return timesIn(trace, range);
    });
    assert.ok(expected.length > 10);
    assert.deepEqual(await using(twoHosts, timesIn, range), expected);
  });

  for (const [name, options] of [
    ["began to record at different steps", { recordsFrom: (host) => host }],
    ["have no step markers", { markers: false }],
    ["run like a metronome", { jitter: 0, recordsFrom: (host) => host }],
  ]) {
    test(`hosts align that ${name}`, () =>
      using(trainingJob({ hosts: 6, skewUs, ...options }), async (trace) => {
        assert.ok((await scatterMs(trace)) < 0.01);
      }));
  }

  test("hosts align by a step, and move by hand, with all that was derived", () =>
    using(fixture("recorded/jax-two-hosts"), async (trace) => {
      await trace.tracks();
      const before = await trace.explain();
      const info = await trace.align({ method: "step", step: "104" });
      assert.deepEqual(
        info.hosts.map(({ clockMethod }) => clockMethod),
        ["step", "step"],
      );
      const [first, second] = (await trace.steps()).filter(({ name }) => name === "train 104");
      assert.equal(first.startMs, second.startMs);

      await trace.align({ method: "manual", host: 1, offsetMs: 1000 });
      assert.equal(trace.info.hosts[1].clockMethod, "manual");
      const step = (await trace.steps()).find(({ host, number }) => host === 1 && number === 107);
      assert.ok(step.startMs > 1000);
      assert.equal((await trace.event(step.event)).startMs, step.startMs);
      const after = await trace.explain();
      assert.equal(after.findings[0].summary, before.findings[0].summary);
      assert.ok(after.findings.some(({ range }) => range?.startMs === step.startMs));
    }));

  test("an alignment that cannot be made is refused, and nothing moves", () =>
    using([jsonTrace([["a", 0, 5]]), jsonTrace([["b", 0, 9]])], async (trace) => {
      const { hosts } = await trace.align({ method: "manual", host: 1, offsetMs: 3 });
      for (const [alignment, message] of [
        [{ method: "collectives" }, /matching collectives/],
        [{ method: "step", step: "7" }, /No host has a step "7"/],
        [{ method: "manual", host: 2, offsetMs: 0 }, /no host 2/],
        [{ method: "manual", host: 1, offsetMs: 1e12 }, /six days/],
        [{ method: "astrology" }, /wall-clock/],
      ]) {
        await assert.rejects(trace.align(alignment), { code: "invalid-argument", message });
      }
      assert.equal((await trace.search("b")).hits[0].startMs, hosts[1].offsetMs);
    }));
});

describe("stragglers", () => {
  const stragglersOf = ({ findings }) => findings.filter(({ code }) => code === "straggler");

  test("host1 holds up step 107 in load_batch, and host0 is not blamed for waiting", () =>
    using(fixture("recorded/jax-two-hosts"), async (trace) => {
      const explanation = await trace.explain();
      const [straggler, ...others] = stragglersOf(explanation);
      assert.deepEqual(others, []);
      assert.deepEqual([straggler.host, straggler.step], [1, "train 107"]);
      assert.match(straggler.summary, /^host1 .*step 107: "load_batch"/);
      assertNear(straggler.costMs, 120, "wait", { slack: 5 });
      assert.ok(!explanation.findings.some(({ code }) => ["slow-step", "pause"].includes(code)));
    }));

  test("one of 64, in two steps", async () => {
    const late = ({ host, step }) => host === 41 && [5, 13].includes(step);
    const { findings } = await explain({ plant: (at) => late(at) && { stall: ["fsync", 9000] } });
    assert.deepEqual(
      findings.map(({ code, host }) => [code, host]),
      [["straggler", 41]],
    );
    assert.match(findings[0].summary, /steps 5, 13: "fsync"/);
    assertNear(findings[0].costMs, 18, "wait", { slack: 1 });
  });

  test("one whose kernel is a little slow in every step", async () => {
    const { findings } = await explain({
      plant: ({ host }) => host === 17 && { kernelUs: { gemm_large: 5500 } },
    });
    assert.deepEqual(
      findings.map(({ code, host }) => [code, host]),
      [["straggler", 17]],
    );
    assert.match(findings[0].summary, /20 of 20 steps: "gemm_large"/);
  });

  test("one that is late before the step begins", async () => {
    const plant = ({ host, step }) => host === 2 && step === 9 && { before: ["rotate_logs", 9000] };
    const { findings } = await explain({ hosts: 4, plant });
    assert.deepEqual(
      findings.map(({ code, host }) => [code, host]),
      [["straggler", 2]],
    );
    assert.equal(findings[0].events[0].name, "rotate_logs");
  });

  test("a host that waits between steps, with no event to show it, is not blamed", async () => {
    const host = (slowUs) =>
      jsonTrace(
        Array.from({ length: 10 }, (_, step) => {
          const [ts, dur] = [1000 * step + (step > 4 ? 5000 : 0), step === 4 ? slowUs : 990];
          return [
            [`ProfilerStep#${step}`, ts, dur],
            ["work", ts + 1, dur - 2],
          ];
        }).flat(),
      );
    const { findings } = await using([host(990), host(5990)], (trace) => trace.explain());
    assert.deepEqual(
      findings.map(({ code, host }) => [code, host]),
      [["straggler", 1]],
    );
  });

  test("runs with no straggler name none", async () => {
    for (const [seed, hosts, jitter] of [
      [1, 64, 0.03],
      [2, 64, 0.15],
      [3, 2, 0.15],
      [4, 3, 0.3],
    ]) {
      assert.deepEqual(stragglersOf(await explain({ seed, hosts, jitter })), [], `seed ${seed}`);
    }
  });

  test("a step that is slow on all hosts is one slow step", async () => {
    const { findings } = await explain({
      plant: ({ step }) => step === 3 && { stall: ["save", 9000] },
    });
    assert.deepEqual(
      findings.map(({ code, step }) => [code, step]),
      [["slow-step", "ProfilerStep#3"]],
    );
  });
});

describe("tools", () => {
  test("each works for one host and for all, and all is the sum", () =>
    using(trainingJob({ hosts: 3, steps: 4 }), async (trace) => {
      for (const { name } of await trace.tools()) {
        assert.ok(await trace.tool(name, { host: 2 }));
        assert.ok(await trace.tool(name));
      }
      const totalUs = async (host) =>
        sum(await toolRows(trace, "kernel_stats", { host }), (row) => row.total_duration_us);
      const ofHosts = [await totalUs(0), await totalUs(1), await totalUs(2)];
      assert.equal(new Set(ofHosts).size, 3);
      assertNear(await totalUs(), sum(ofHosts), "all hosts", { share: 1e-9 });
      assert.equal((await toolRows(trace, "pod_viewer")).length, 3 * 4);
      await assert.rejects(trace.tool("kernel_stats", { host: 3 }), { code: "invalid-argument" });
    }));

  test("the step list of all hosts shows the slow host", () =>
    using(fixture("recorded/jax-two-hosts"), async (trace) => {
      const stepMs = async (host) =>
        (await toolRows(trace, "overview_page", { table: 1, host }))[7].stepTimeMs;
      assertNear(await stepMs(), 145.1);
      assertNear(await stepMs(0), 23.4, "host0", { slack: 0.1 });
    }));
});
