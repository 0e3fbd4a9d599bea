import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { cliJson, runCli } from "../support/cli.mjs";
import { fixture } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { assertNear, rowsOf, sum, toolRows, using } from "./support/tables.mjs";
import { jsonTrace, trainingJob } from "./support/training-job.mjs";

const JAX = fixture("recorded/jax-mlp-train");
const TOOLS =
  "overview_page input_pipeline_analyzer framework_op_stats kernel_stats memory_profile op_profile " +
  "hlo_stats roofline_model pod_viewer tf_data_bottleneck_analysis ops_by_shape collectives";
const kernel = (name, ts) => [name, ts, 1, { cat: "kernel", pid: 0, tid: 7 }];

describe("every tool", () => {
  for (const [name, source] of Object.entries({
    JAX,
    TensorFlow: fixture("recorded/tf-keras-compute-bound"),
    PyTorch: trainingJob({ steps: 3 }),
    "a lone instant": jsonTrace([["tick", 0, 0]]),
  })) {
    test(`runs on ${name}, has rows or a reason, and leads to events`, () =>
      using(source, async (trace) => {
        const tools = await trace.tools();
        assert.equal(tools.map((tool) => tool.name).join(" "), TOOLS);
        for (const { name: tool, available, reason } of tools) {
          assert.equal(typeof (await trace.tool(tool)), "object");
          const tables = await trace.toolTables(tool);
          const events = tables.flatMap(rowsOf).flatMap(({ event }) => event ?? []);
          assert.equal(events.length > 0, available, tool);
          if (available) assert.equal((await trace.event(events[0])).id, events[0]);
          else assert.match(reason, /^The profile .*\. \w/);
          for (const [table, { cols }] of tables.entries()) {
            const [header] = (await trace.toolCsv(tool, { table })).split("\n");
            assert.equal(header, cols.map(({ label }) => `"${label}"`).join());
          }
        }
      }));
  }

  test("has no cap on rows", () =>
    using(
      jsonTrace(Array.from({ length: 1500 }, (_, i) => kernel(`k${i}`, 2 * i))),
      async (trace) => {
        assert.equal((await toolRows(trace, "kernel_stats")).length, 1500);
        assert.equal((await toolRows(trace, "framework_op_stats", { table: 1 })).length, 1500);
        assert.equal(
          (await trace.tool("op_profile")).byProgramExcludeIdle.children[0].children.length,
          1500,
        );
      },
    ));

  test("shows what is unknown as unknown, and keeps formulas as text in CSV", () =>
    using(jsonTrace([kernel('=SUM(1,"2")\nx', 0)]), async (trace) => {
      const [row] = await toolRows(trace, "kernel_stats");
      assert.deepEqual([row.registers_per_thread, row.occupancy_pct], [null, null]);
      assert.ok((await trace.toolCsv("kernel_stats")).includes(`\n1,"'=SUM(1,""2"")\nx",,,`));
      assert.equal((await trace.tool("overview_page"))[1].p.steptime_ms_average, "unknown");
    }));

  test("refuses a wrong name, table or grouping, and knows the old name", () =>
    using(JAX, async (trace) => {
      assert.deepEqual(
        await trace.tool("tensorflow_stats"),
        await trace.tool("framework_op_stats"),
      );
      const refused = (message) => ({ code: "invalid-argument", message });
      await assert.rejects(trace.tool("kernels"), refused(/The tools are .*kernel_stats/));
      await assert.rejects(trace.toolCsv("hlo_stats", { table: 1 }), refused(/from 0 to 0/));
      await assert.rejects(trace.tool("op_profile", { groupBy: "colour" }), refused(/provenance/));
    }));
});

describe("JAX on a CPU", () => {
  test("XLA's ops have the times of their events, and names and FLOPs from the program", () =>
    using(JAX, async (trace) => {
      const ops = await toolRows(trace, "hlo_stats");
      const dot = ops.find(({ hlo_op_name }) => hlo_op_name === "dot");
      const { count, totalMs } = (await trace.statistics()).find(({ name }) => name === "dot");
      assert.equal(dot.occurrences, count);
      assertNear(dot.total_time, 1000 * totalMs);
      assert.match(dot.tf_op_name, /^jit\(train_step\)\/.*dense_0/);
      assert.match(dot.hlo_op_expression, /^%dot = f32\[\d+,\d+\] dot\(/);
      assert.ok(dot.model_flop_rate > 1 && dot.operational_intensity > 1);

      const selfUs = sum(ops, (op) => op.total_self_time);
      for (const [groupBy, key] of [
        ["program", "byProgram"],
        ["category", "byCategory"],
        ["provenance", "byProvenance"],
      ]) {
        const root = (await trace.tool("op_profile", { groupBy }))[`${key}ExcludeIdle`];
        assertNear(sum(root.children, (child) => child.metrics.rawTime) / 1e6, selfUs, groupBy);
      }
    }));

  test("the wait for a batch counts as input", () =>
    using(JAX, async (trace) => {
      const [row] = await toolRows(trace, "input_pipeline_analyzer", { table: 2 });
      assert.deepEqual([row.opName, row.count], ["load_batch", 20]);
      assert.equal((await trace.tool("overview_page"))[3].p.bottleneck, "host");
    }));
});

describe("the command line", () => {
  test("tool prints JSON or CSV", async () => {
    const { cols, rows } = await cliJson(["tool", "hlo_stats", JAX]);
    const { stdout } = await runCli(["tool", "hlo_stats", JAX, "--csv"]);
    assert.equal(cols[0].id, "rank");
    assert.equal(stdout.trimEnd().split("\n").length, rows.length + 1);
    const inputOps = await runCli(["tool", "input_pipeline_analyzer", JAX, "--table", "2"]);
    assert.match(inputOps.stdout, /^"Input Op",.*\n"load_batch",20,/);
  });

  test("tool says what a profile lacks, and exits with 2 for an unknown name", async () => {
    const { status, stdout, stderr } = await runCli(["tool", "kernel_stats", JAX]);
    assert.deepEqual([status, JSON.parse(stdout).rows], [0, []]);
    assert.match(stderr, /no GPU kernels\. Record on a GPU/);
    assert.equal((await runCli(["tool", "nothing", JAX])).status, 2);
  });

  test("explain prints findings as text or JSON, and a name cannot steer the terminal", async () => {
    const path = join(tempDir(), "job.json");
    const stall = ["\u001b[2Jwipe", 9000];
    writeFileSync(path, trainingJob({ plant: ({ step }) => step === 3 && { stall } })[0].data);
    const { stdout } = await runCli(["explain", path]);
    assert.match(stdout, /\n1\. Step 3 took .*wipe.*\n +Cost: .*\n +See: /);
    assert.ok(!stdout.includes("\u001b"));
    assert.equal((await cliJson(["explain", path, "--json"])).findings[0].events[0].name, stall[0]);
  });
});
