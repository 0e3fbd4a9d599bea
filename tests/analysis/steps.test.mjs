import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { assertNear, sum, using } from "./support/tables.mjs";
import { jsonTrace, trainingJob } from "./support/training-job.mjs";

const stepsOf = (source) => using(source, (trace) => trace.steps());
const firstHit = async (trace, text) => (await trace.search(text)).hits[0];

describe("steps", () => {
  for (const run of readdirSync(fixture("recorded")).filter((name) => !name.includes("."))) {
    test(`${run} matches the program's own clock`, () =>
      using(fixture("recorded", run), async (trace) => {
        const inferred = run === "tf-no-step-markers";
        for (const { id, name } of trace.info.hosts) {
          const path = fixture("recorded", run, "expected", name, "truth.json");
          const truth = JSON.parse(readFileSync(path, "utf8")).steps;
          const steps = (await trace.steps()).filter(({ host }) => host === id);
          assert.deepEqual(
            steps.map((step) => [step.number, step.inferred]),
            truth.map((step) => [inferred ? null : step.step_num, inferred]),
          );
          // The program reads its clock just outside each marker, and the last inferred step has
          // no next one to end it.
          for (const [i, step] of steps.entries()) {
            const slack = inferred && i === steps.length - 1 ? 0.5 : 0.2;
            assertNear(step.durationMs, truth[i].duration_ms, step.name, { slack });
          }
        }
      }));
  }

  test("PyTorch's markers give its numbers, and their copies on the GPU are no steps", async () => {
    const onGpu = { cat: "gpu_user_annotation", pid: 0, tid: 7 };
    const steps = await stepsOf(
      jsonTrace([
        ["ProfilerStep#41", 0, 100, { cat: "user_annotation" }],
        ["ProfilerStep#41", 20, 150, onGpu],
        ["gemm", 20, 150, { ...onGpu, cat: "kernel" }],
      ]),
    );
    assert.deepEqual(
      steps.map((s) => [s.name, s.number, s.durationMs]),
      [["ProfilerStep#41", 41, 0.1]],
    );
  });

  test("one marker wins over all that repeats inside it", async () => {
    const loop = Array.from({ length: 30 }, (_, i) => [
      ["batch", 1 + 10 * i, 9],
      ["op", 2 + 10 * i, 5],
    ]).flat();
    assert.equal((await stepsOf(jsonTrace(loop))).length, 30);
    const marked = await stepsOf(
      jsonTrace([["epoch", 0, 400, { args: { step_num: 3 } }], ...loop]),
    );
    assert.deepEqual(
      marked.map((s) => [s.name, s.inferred]),
      [["epoch 3", false]],
    );
  });

  test("are inferred from the loop, and start where it does", async () => {
    const [marked, inferred] = [
      await stepsOf(trainingJob()),
      await stepsOf(trainingJob({ markers: false })),
    ];
    assert.equal(inferred.length, marked.length);
    for (const [i, step] of inferred.entries()) {
      assert.equal(step.inferred, true);
      assertNear(step.durationMs, marked[i].durationMs, step.name, { slack: 0.01 });
    }
  });

  test("are not inferred from a model's layers, or from what comes at random", async () => {
    const layers = Array.from({ length: 12 }, (_, i) => [
      [`nn.Module: Block_${i}`, 1 + 10 * i, 9],
      ["op", 2 + 10 * i, 5],
    ]).flat();
    assert.deepEqual(await stepsOf(jsonTrace([["nn.Module: Model_0", 0, 200], ...layers])), []);
    const tasks = Array.from({ length: 12 }, (_, i) => [
      ["task", 3 ** i + 2 * i, 2],
      ["op", 3 ** i + 2 * i, 1],
    ]).flat();
    assert.deepEqual(await stepsOf(jsonTrace(tasks)), []);
  });

  test("a kernel is in the step that launched it, though it runs during the next", () => {
    const args = { correlation: 9 };
    const source = jsonTrace([
      ["ProfilerStep#1", 0, 100],
      ["ProfilerStep#2", 100, 100],
      ["cudaLaunchKernel", 90, 5, { cat: "cuda_runtime", args }],
      ["late_kernel", 150, 20, { cat: "kernel", pid: 0, tid: 7, args }],
      ["backward_op", 120, 20, { cat: "cpu_op", tid: 101 }],
      ["teardown", 300, 5],
    ]);
    return using(source, async (trace) => {
      const stepOf = async (name) => (await trace.links((await firstHit(trace, name)).id)).step;
      assert.equal((await stepOf("late_kernel")).number, 1);
      assert.equal((await stepOf("backward_op")).number, 2);
      assert.equal(await stepOf("teardown"), null);
    });
  });

  test("a host that only queues work gets the device's time as its steps' breakdown", () => {
    const events = Array.from({ length: 5 }, (_, correlation) => [
      [`ProfilerStep#${correlation}`, 10 * correlation, 9],
      ["cudaLaunchKernel", 10 * correlation + 1, 5, { cat: "cuda_runtime", args: { correlation } }],
      [
        "gemm",
        1000 * correlation + 7,
        1000,
        { cat: "kernel", pid: 0, tid: 7, args: { correlation } },
      ],
    ]);
    return using(jsonTrace(events.flat()), async (trace) => {
      assert.equal((await trace.steps())[3].durationMs, 0.009);
      const { durationMs, partsMs } = (await trace.stepBreakdown())[3];
      assert.deepEqual([durationMs, partsMs.compute], [1, 1]);
    });
  });

  test("the parts of each step add up to it", () =>
    using(fixture("recorded/jax-two-hosts"), async (trace) => {
      for (const { name, durationMs, partsMs } of await trace.stepBreakdown()) {
        assertNear(sum(Object.values(partsMs)), durationMs, name, { share: 1e-9 });
      }
    }));
});

describe("flows", () => {
  const flowsOf = async (trace, name) => {
    const { flows } = await trace.links((await firstHit(trace, name)).id);
    return flows.map(({ kind, direction, event }) => [kind, direction, event.name]);
  };
  const arrow = (cat, ph, id, ts, more) => [cat, ts, undefined, { cat, ph, id, bp: "e", ...more }];

  test("launch to kernel, once though PyTorch records it twice; forward to backward", () => {
    const [args, gpu] = [{ correlation: 5 }, { pid: 0, tid: 7 }];
    const source = jsonTrace([
      ["aten::relu", 0, 20, { cat: "cpu_op" }],
      ["cudaLaunchKernel", 5, 5, { cat: "cuda_runtime", args }],
      ["clamp_kernel", 30, 5, { cat: "kernel", args, ...gpu }],
      ["ReluBackward0", 50, 5, { cat: "cpu_op", tid: 101 }],
      ...[arrow("ac2g", "s", 5, 5), arrow("ac2g", "f", 5, 30, gpu)],
      ...[arrow("fwdbwd", "s", 1, 0), arrow("fwdbwd", "f", 1, 50, { tid: 101 })],
    ]);
    return using(source, async (trace) => {
      assert.deepEqual(await flowsOf(trace, "cudaLaunchKernel"), [
        ["launch", "out", "clamp_kernel"],
      ]);
      assert.deepEqual(await flowsOf(trace, "clamp_kernel"), [
        ["launch", "in", "cudaLaunchKernel"],
      ]);
      assert.deepEqual(await flowsOf(trace, "aten::relu"), [["backward", "out", "ReluBackward0"]]);
    });
  });

  test("producer to consumer, which carries the step to another thread", () =>
    using(fixture("recorded/tf-keras-input-bound"), async (trace) => {
      const { hits } = await trace.search("ExecutorState::Process", { limit: 40 });
      let followed = 0;
      for (const { id, track } of hits) {
        const { step, flows } = await trace.links(id);
        const source = flows.find((flow) => flow.direction === "in" && flow.event.track !== track);
        if (!source || !step) continue;
        assert.equal(source.kind, "producer");
        const back = await trace.links(source.event.id);
        assert.ok(back.flows.some((flow) => flow.direction === "out" && flow.event.id === id));
        assert.equal(back.step.name, step.name);
        followed++;
      }
      assert.ok(followed > 0);
    }));

  test("ids of one host do not meet another's", () =>
    using(trainingJob({ hosts: 2, steps: 2 }), async (trace) => {
      assert.equal((await flowsOf(trace, "gemm_large")).length, 1);
    }));
});

describe("derived tracks", () => {
  const derivedOf = async (trace) => (await trace.tracks()).filter(({ derived }) => derived);
  const titlesOf = (tracks) => new Set(tracks.map(({ name }) => name.split(" - ")[0]));

  test("steps, modules, ops and scopes of JAX, which count as no work", () =>
    using(fixture("recorded/jax-mlp-train"), async (trace) => {
      const before = [await trace.statistics(), await trace.tool("framework_op_stats")];
      const tracks = await derivedOf(trace);
      const titles = ["Steps", "XLA Modules", "Framework Ops", "Framework Name Scope"];
      assert.deepEqual(titlesOf(tracks), new Set(titles));
      assert.equal(tracks.find(({ name }) => name === "Steps").events, 20);
      assert.deepEqual(await derivedOf(trace), tracks);
      assert.deepEqual([await trace.statistics(), await trace.tool("framework_op_stats")], before);
    }));

  test("memory in use reaches the allocator's peak", () =>
    using(fixture("recorded/tf-keras-compute-bound"), async (trace) => {
      const memory = (await derivedOf(trace)).find(({ kind }) => kind === "counter");
      assert.deepEqual([memory.events, memory.series[0].max], [2 * 268, 65_610_240]);
    }));

  test("a PyTorch stream shows the ops that launched its kernels", () =>
    using(trainingJob({ steps: 3 }), async (trace) => {
      const tracks = (await derivedOf(trace)).filter(({ name }) =>
        name.startsWith("Framework Ops"),
      );
      const rows = await trace.statistics({ tracks: tracks.map(({ id }) => id) });
      assertNear(rows.find(({ name }) => name === "aten::softmax").totalMs, 6, "", { share: 0.05 });
    }));

  test("lines that the file holds are not derived again", needsSharedProfiles, () =>
    using(sharedProfile("public/tf-gpu-2021-keras-run/host0.xplane.pb"), async (trace) => {
      assert.deepEqual(
        titlesOf(await derivedOf(trace)),
        new Set(["Memory in use", "Launch queue"]),
      );
    }),
  );
});
