/** Time by module and by line of code. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { gunzipSync } from "node:zlib";
import { assertNear, sum, using } from "../analysis/support/tables.mjs";
import { cliJson, runCli } from "../support/cli.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { moduleSums } from "./support/own-sums.mjs";
import { ELEMENTWISE, forward, HALF_GEMM, inputs, Recorder } from "./support/recorder.mjs";

const rowsOf = async (trace, name, options) => (await trace.table(name, options)).rows;
const named = (rows, name) => rows.find((row) => (row.name ?? row.source) === name);
const micros = (ms) => Math.round(ms * 1e6) / 1e3;

/** Four steps of three blocks. The first block's product takes 100 µs, and its gradient 200. */
function training() {
  const r = new Recorder();
  let sequence = 0;
  const block = (i) =>
    r.frame("model.py(20): forward", () => {
      r.module(`Linear_${i}`, () =>
        r.frame("torch/nn/modules/linear.py(124): forward", () => {
          const args = { ...forward(sequence++), ...inputs("c10::Half", [64, 32], [32, 16]) };
          r.op("aten::linear", {}, () => r.compute("aten::mm", args, HALF_GEMM, 100 * (i + 1)));
        }),
      );
      r.compute("aten::add", forward(sequence++), ELEMENTWISE, 10);
    });
  return r.steps(4, () =>
    r.frame("train.py(7): step", () => {
      r.module("Net_0", () => [0, 1, 2].forEach((i) => r.module(`Block_${i}`, () => block(i))));
      r.backward(() => {
        for (const i of [2, 1, 0]) {
          const product = sequence - 6 + 2 * i;
          r.gradient(product, () => r.compute("aten::mm", {}, HALF_GEMM, 200 * (i + 1)));
        }
      });
      r.scope("Optimizer.step#SGD.step", () => r.compute("aten::add_", {}, ELEMENTWISE, 30));
      r.compute("aten::zero_", {}, ELEMENTWISE, 5);
    }),
  );
}

async function assertOwnSums(trace, traceEvents) {
  const { byModule, totalUs } = moduleSums(traceEvents);
  const rows = await rowsOf(trace, "modules");
  const modules = rows.filter(({ type, device_ms }) => type === "module" && device_ms > 0);
  assert.ok(byModule.size > 0);
  assert.deepEqual(new Set(modules.map(({ name }) => name)), new Set(byModule.keys()));
  for (const [name, us] of byModule) {
    const own = modules.filter((row) => row.name === name);
    assertNear(1000 * sum(own, (row) => row.device_ms), us, name, { share: 1e-6 });
  }
  for (const table of ["modules", "module_tree", "source_lines", "source_tree"]) {
    const selves = sum(await rowsOf(trace, table), (row) => row.self_device_ms);
    assertNear(1000 * selves, totalUs, table, { share: 1e-6 });
  }
}

describe("module totals equal sums over the JSON", () => {
  test("of a small training job", () => {
    const recorder = training();
    return using(recorder.bytes, (trace) => assertOwnSums(trace, recorder.events));
  });

  for (const name of [
    "public/kineto-h100-2025-bert-small",
    "public/kineto-mi300x-2025-bert-small",
    "workloads/kineto-mi300-resnet-activation-checkpoint",
    "workloads/sglang-qwen3-8b-prefill-decode",
  ]) {
    test(`of ${name}`, needsSharedProfiles, () => {
      const path = sharedProfile(`${name}.json.gz`);
      const { traceEvents } = JSON.parse(gunzipSync(readFileSync(path)));
      return using(path, (trace) => assertOwnSums(trace, traceEvents));
    });
  }
});

test("gradients go to their forward module, and what has no module is a row", () =>
  using(training().bytes, async (trace) => {
    const rows = await rowsOf(trace, "modules", { kind: "step" });
    const { module, device_ms, backward_device_ms, calls } = named(rows, "Linear_1");
    assert.deepEqual(
      [module, micros(device_ms), micros(backward_device_ms), calls],
      ["Net_0/Block_1/Linear_1", 600, 400, 1],
    );
    assert.equal(micros(named(rows, "Block_1").self_device_ms), 10);
    assert.equal(micros(named(rows, "Optimizer.step#SGD.step").device_ms), 30);
    assert.equal(micros(named(rows, "(no module)").device_ms), 5);
    assert.deepEqual(
      await rowsOf(trace, "modules", { step: 2, columns: ["name", "device_ms"] }),
      rows.map(({ name, device_ms }) => ({ name, device_ms })),
    );
  }));

test("repeated layers fold into one row", () =>
  using(training().bytes, async (trace) => {
    const tree = await rowsOf(trace, "module_tree", { step: 1 });
    assert.deepEqual(
      tree.slice(0, 3).map((row) => [row.name, row.depth, row.instances, micros(row.device_ms)]),
      [
        ["Net_0", 0, 1, 1830],
        ["Block", 1, 3, 1830],
        ["Linear", 2, 3, 1800],
      ],
    );
    const blocks = await rowsOf(trace, "modules", { where: { folded: tree[1].id } });
    assert.deepEqual(
      blocks.map(({ name }) => name),
      ["Block_2", "Block_1", "Block_0"],
    );
  }));

test("a module's host time is that of its calls and of its gradients", () => {
  const { bytes, events } = training();
  const lengthOf = (name) => events.find((event) => event.name.endsWith(name)).dur;
  return using(bytes, async (trace) => {
    const linear = named(await rowsOf(trace, "modules", { step: 0 }), "Linear_0");
    assert.equal(micros(linear.backward_host_ms), lengthOf("function: Backward0"));
    assert.equal(micros(linear.host_ms - linear.backward_host_ms), lengthOf("Linear_0"));
  });
});

test("lines are the program's own, with their gradients", () =>
  using(training().bytes, async (trace) => {
    const rows = await rowsOf(trace, "source_lines", { step: 0 });
    assert.deepEqual(
      rows.map((row) => [row.source, micros(row.device_ms), micros(row.self_device_ms), row.calls]),
      [
        ["train.py(7): step", 1865, 35, 1],
        ["model.py(20): forward", 1830, 1830, 3],
        ["(no line)", 0, 0, null],
      ],
    );
  }));

test("a function that calls itself counts once", () => {
  const r = new Recorder();
  r.frame("a.py(1): f", () => r.frame("a.py(1): f", () => r.kernel(ELEMENTWISE, 40)));
  return using(r.bytes, async (trace) => {
    const { device_ms, calls } = named(await rowsOf(trace, "source_lines"), "a.py(1): f");
    assert.deepEqual([micros(device_ms), calls], [40, 2]);
  });
});

test("a recomputed module keeps its place, though its ops reuse the forward pass's numbers", () => {
  const r = new Recorder();
  const layer = (name, sequence) =>
    r.module(name, () => r.compute("aten::mm", forward(sequence), HALF_GEMM, 10));
  r.module("Net_0", () => ["A_0", "B_0"].forEach(layer));
  r.backward(() => {
    r.gradient(1, () => {
      layer("B_0", 0);
      r.gradient(0, () => r.kernel(HALF_GEMM, 100), 2);
    });
    r.gradient(0, () => r.kernel(HALF_GEMM, 1000));
  });
  return using(r.bytes, async (trace) => {
    const rows = await rowsOf(trace, "modules");
    assert.deepEqual(
      rows.map((row) => [row.module, micros(row.self_device_ms)]),
      [
        ["Net_0", 0],
        ["Net_0/A_0", 1010],
        ["Net_0/B_0", 120],
      ],
    );
  });
});

test("a scope that only says forward does not get the gradients", () => {
  const r = new Recorder();
  r.scope("forward", () => r.compute("aten::mm", forward(0), HALF_GEMM, 10));
  r.backward(() => r.gradient(0, () => r.kernel(HALF_GEMM, 20)));
  return using(r.bytes, async (trace) => {
    assert.deepEqual(
      (await rowsOf(trace, "modules")).map((row) => [row.name, micros(row.device_ms)]),
      [
        ["backward of forward", 20],
        ["forward", 10],
      ],
    );
  });
});

test("work that was launched before the recording is in no step", () => {
  const r = new Recorder();
  r.step(() => {
    r.run(9999, HALF_GEMM, 20);
    r.module("Net_0", () => r.kernel(HALF_GEMM, 100));
  });
  return using(r.bytes, async (trace) => {
    const unowned = async (options) =>
      micros(named(await rowsOf(trace, "modules", options), "(no module)").device_ms);
    assert.deepEqual([await unowned(), await unowned({ step: 0 })], [20, 0]);
  });
});

test("a kernel tells its op, shapes, module, line and launch", () =>
  using(training().bytes, async (trace) => {
    const [kernel] = await rowsOf(trace, "kernels", { where: { backward: false } });
    const { launch, opEvent, program, instruction, ...owner } = await trace.owner(kernel.id);
    assert.deepEqual([program, instruction], [null, null]);
    assert.deepEqual(owner, {
      op: "aten::mm",
      shapes: "[[64,32],[32,16]]",
      module: "Net_0/Block_2/Linear_2",
      source: "model.py(20): forward",
      family: "product",
      backward: false,
      replayed: false,
    });
    for (const key of Object.keys(owner)) assert.equal(kernel[key], owner[key], key);
    assert.deepEqual([launch.id, launch.name], [kernel.launch, "cudaLaunchKernel"]);
    assert.equal((await trace.event(launch.id)).parent.id, opEvent.id);
    assert.equal((await trace.owner(launch.id)).module, owner.module);
    await assert.rejects(trace.owner(1e9), { code: "invalid-argument" });
  }));

test("the command line tells an event's origin", async () => {
  const input = training().bytes;
  const [{ id }] = await cliJson(["table", "kernels", "-", "--json"], { input });
  const { stdout } = await runCli(["event", String(id), "-"], { input });
  assert.match(stdout, /Module +Net_0\/Block_2\/Linear_2 \(backward\)\n +Source +model\.py\(20\)/);
});

test("JAX's name scopes hold their gradients, and its lines come from the program", () =>
  using(fixture("recorded/jax-mlp-train"), async (trace) => {
    const tree = await rowsOf(trace, "module_tree", { kind: "train" });
    const dense = tree.find(({ module }) => module === "jit(train_step)/loss/dense");
    assert.deepEqual([dense.instances, dense.calls, dense.device_ms], [3, 3, null]);
    assert.ok(dense.backward_host_ms > 0 && dense.backward_host_ms < dense.host_ms);
    assert.ok(!tree.some(({ module }) => /jvp|transpose/.test(module)));
    const lines = await rowsOf(trace, "source_lines");
    assert.ok(lines.some(({ source }) => /^jax_models\.py:\d+$/.test(source)));
  }));

test("TensorFlow's name scopes hold their gradients", () =>
  using(fixture("recorded/tf-keras-compute-bound"), async (trace) => {
    const rows = await rowsOf(trace, "modules");
    assert.ok(!rows.some(({ module }) => module.includes("gradient_tape")));
    assert.ok(rows.some((row) => row.backward_host_ms > 0 && row.host_ms > row.backward_host_ms));
  }));

test("the command line indents the tree, and names the kinds that there are", async () => {
  const input = training().bytes;
  const { stdout } = await runCli(["table", "module_tree", "-", "--kind", "step"], { input });
  assert.match(stdout, /^Net_0 .*\n {2}Block +3 +1\.830 ms/m);
  const wrong = await runCli(["table", "modules", "-", "--kind", "decode"], { input });
  assert.match(wrong.stderr, /no kind of step "decode"\. There are "step"/);
  const other = await runCli(["table", "ops", "-", "--kind", "step"], { input });
  assert.match(other.stderr, /takes no kind/);
});
