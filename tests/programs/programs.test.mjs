/** Compiled programs: alone and beside their run, through the API, the command line and the routes. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { chainProgram } from "../../bench/simulate/hlo-program.mjs";
import { assertNear, using } from "../analysis/support/tables.mjs";
import { recorded, routesOver, writeLogdir } from "../routes/support/logdir.mjs";
import { cliJson, runCli } from "../support/cli.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { bytesOf, chromeTrace, slice } from "../support/traces.mjs";

const MLP = fixture("recorded/jax-mlp-train");
const STEP = "jit_train_step(16)";
const MIB = 2 ** 20;

async function peakOf(trace, name) {
  const [{ reserved_bytes, temporary_bytes }] = (await trace.table("programs", { where: { name } }))
    .rows;
  const { moments, peakBytes, peakMoment } = await trace.memory({ allocator: name });
  const lasting = reserved_bytes - temporary_bytes;
  return [moments, peakBytes - lasting, peakMoment, lasting, reserved_bytes];
}

test("the planned peaks of recorded programs", () =>
  using(MLP, async (trace) => {
    assert.deepEqual(await peakOf(trace, STEP), [22, 1_310_720, 16, 5_090_556, 6_401_276]);
    assert.deepEqual(
      await peakOf(trace, "jit_eval_step(18)"),
      [18, 786_432, 3, 2_947_191, 3_733_639],
    );
    const { rows } = await trace.sql(
      "SELECT sum(bytes) AS bytes FROM allocations WHERE at_peak AND program = ?",
      [STEP],
    );
    assert.deepEqual(rows, [{ bytes: 1_310_720 + 5_090_556 }]);
  }));

test("real programs of a TPU and a GPU", needsSharedProfiles, async () => {
  await using(sharedProfile("public/jax-tpu-v6e-2025-inference.xplane.pb"), async (trace) => {
    assert.deepEqual(
      await peakOf(trace, "jit_f(12190760917235803885)"),
      [12, 21_474_836_480, 3, 32, 21_474_934_816],
    );
    const { rows } = await trace.table("allocations", {
      where: { shape: "f32[]{:T(128)}", host: "" },
      limit: 1,
    });
    assert.deepEqual([rows[0].bytes, rows[0].padding_bytes], [512, 508]);
  });
  await using(sharedProfile("workloads/jax-forward-3d-conv.hlo_proto.pb"), async (trace) => {
    const [{ name, computations, instructions }] = (await trace.table("programs")).rows;
    assert.deepEqual(
      [name.split("(")[0], computations, instructions],
      ["jit_forward_3d_conv", 4, 19],
    );
  });
});

test("an op leads to its instruction and back, and all views give the same time", () =>
  using(MLP, async (trace) => {
    const [op] = (await trace.table("xla_ops", { limit: 1 })).rows;
    const { program, instruction: name } = await trace.owner(op.event);
    const instruction = await trace.instruction({ program, instruction: name });
    assert.deepEqual(
      [program, name, instruction.event, instruction.calls],
      [op.program, op.name, op.event, op.calls],
    );
    const [line] = (await trace.programText({ program, offset: instruction.line, limit: 1 })).lines;
    const [row] = (await trace.table("instructions", { where: { program, name } })).rows;
    assert.equal(line.instruction, name);
    for (const ms of [instruction.deviceMs, line.deviceMs, row.device_ms])
      assertNear(ms, op.self_ms, name);

    const { rows: programs } = await trace.table("programs");
    const printed = await cliJson(["hlo", MLP, "--program", "train_step", "--json"]);
    assert.equal(programs[0].name, STEP);
    assert.equal(printed.filter((each) => each.instruction).length, programs[0].instructions);
    assertNear(
      printed.reduce((sum, each) => sum + each.deviceMs, 0),
      programs[0].device_ms,
      STEP,
    );
  }));

test("tracelane hlo lists, prints, searches, and names what it lacks", async () => {
  const run = (...flags) => runCli(["hlo", MLP, ...flags]);
  assert.match((await run()).stdout, /jit_train_step\(16\)[^]*jit_eval_step\(18\)/);
  assert.match(
    (await run("--program", "18", "--no-times")).stdout,
    /^HloModule jit_eval_step[^]*\nENTRY %main/,
  );
  const found = (await run("--program", "16", "--search", "DOT( f32")).stdout.trim().split("\n");
  assert.ok(found.length > 2 && found.every((line) => line.includes("dot(")));
  assert.match(
    (await run("--program", "nothing")).stderr,
    /no program "nothing". The programs are jit_train_step/,
  );
  assert.match(
    (await runCli(["hlo", fixture("recorded/tf-no-step-markers")])).stderr,
    /no compiled programs/,
  );
});

test("a program file opens alone, whole or cut off, and ids pass 32 bits", async () => {
  const bytes = chainProgram(40);
  await using(bytes, async (trace) => {
    assert.deepEqual([trace.info.format, trace.info.programs, trace.info.notes], ["hlo", 1, []]);
    const { text, users } = await trace.instruction({ instruction: "fusion.3" });
    assert.deepEqual(
      [text, users],
      ["%fusion.3 = f32[1024] fusion(%fusion.2), kind=kLoop, calls=%fused.3", ["fusion.4"]],
    );
    const { edges } = await trace.programGraph({
      instruction: "fusion.3",
      distance: 1,
      open: ["fusion.3"],
    });
    assert.deepEqual(edges.map(({ from, to }) => `${from} ${to}`).sort(), [
      "fusion.2 p.3",
      "fusion.3 fusion.4",
      "negate.3 fusion.3",
      "p.3 square.3",
      "square.3 negate.3",
    ]);
    const { nodes, isCutShort } = await using(chainProgram(4000), (large) =>
      large.programGraph({ instruction: "main", openFusions: true }),
    );
    assert.deepEqual([nodes.length, isCutShort], [300, true]);
    assert.match((await trace.explain()).summary, /1 compiled program with no run/);
    const exported = await bytesOf(trace.export({ format: "xspace" }));
    assert.deepEqual(await using(exported, (copy) => copy.programBytes()), bytes);
  });
  await using(bytes.subarray(0, bytes.length / 2), async (trace) => {
    assert.deepEqual(
      trace.info.notes.map(({ code }) => code),
      ["cut-off"],
    );
    assert.equal((await trace.instruction({ instruction: "fused.2" })).name, "negate.2");
  });
});

test("beside its run, a program file is no host, and names the run's ops", async () => {
  const args = { hlo_op: "fusion.2", hlo_module: "jit_chain", program_id: 31 };
  const logdir = writeLogdir({
    "run/a.trace.json": chromeTrace([slice("fusion.2", 0, 70, { args })]),
    "run/jit_chain(31).hlo_proto.pb": chainProgram(12),
    "run/NO_MODULE.hlo_proto.pb": "",
    "zz-dump/jit_chain(2).hlo_proto.pb": chainProgram(8),
  });
  await using(logdir, async (trace) => {
    assert.deepEqual(
      trace.info.hosts.map(({ name }) => name),
      ["a"],
    );
    const { program, name, deviceMs } = await trace.instruction();
    assert.deepEqual([program, name, deviceMs], ["jit_chain(31)", "fusion.2", 0.07]);
    assert.equal((await trace.owner(0)).module, "jit(chain)/layer_2");
  });
});

test("the routes answer for programs in an XSpace and in files", async (t) => {
  const logdir = writeLogdir({
    "plugins/profile/r/h.xplane.pb": recorded("jax-mlp-train"),
    "plugins/profile/r/jit_chain(9).hlo_proto.pb": chainProgram(20, `<script>"`),
  });
  const routes = routesOver(t, logdir);
  const text = async (route, query) => (await routes.get(route, { run: "r", ...query })).text();
  const modules = (await text("module_list")).split(",");
  assert.deepEqual([modules[0], modules.at(-1)], [STEP, "jit_chain(9)"]);
  const tags = await routes.json("run_tools", { run: "r" });
  assert.ok(tags.includes("graph_viewer") && tags.includes("memory_viewer"));

  const graph = { tag: "graph_viewer", program_id: "9", node_name: "fusion.2" };
  assert.deepEqual(JSON.parse(await text("data", { ...graph, type: "adj_nodes" })), {
    operand_names: ["fusion.1"],
    consumer_names: ["fusion.3"],
  });
  assert.match(
    await text("data", { ...graph, type: "graph", format: "dot" }),
    /subgraph "cluster_fusion.2"[^]*"fusion.1" -> "p.2"/,
  );
  const page = await text("data", {
    ...graph,
    type: "graph",
    format: "html",
    merge_fusion: "true",
  });
  assert.ok(page.includes(">fusion.5<") && !/<script|square|https?:/.test(page));
  assert.match(
    await text("data", { tag: "graph_viewer", module_name: STEP, type: "long_txt" }),
    /^HloModule jit_train_step[^]*op_name=/,
  );
  const unknown = await routes.get("data", { run: "r", ...graph, type: "graph", node_name: "x.9" });
  assert.match(`${unknown.status} ${await unknown.text()}`, /^500 .*no instruction "x.9"/);

  const memory = await routes.json("data", { run: "r", tag: "memory_viewer", module_name: STEP });
  const {
    peakHeapMib,
    peakHeapSizePosition: position,
    heapSizes,
    maxHeap,
    maxHeapBySize,
    bySizeToMaxHeap,
  } = memory;
  assert.deepEqual(
    [peakHeapMib * MIB, position, heapSizes.length],
    [1_310_720 + 5_090_556, 16, 23],
  );
  assert.equal(heapSizes[position + 1], peakHeapMib);
  assert.equal(
    maxHeap.reduce((sum, each) => sum + each.logicalBufferSizeMib, 0),
    peakHeapMib,
  );
  assert.deepEqual(
    bySizeToMaxHeap.map((i) => maxHeap[i]),
    maxHeapBySize,
  );
});
