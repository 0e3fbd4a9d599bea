/** Typed tables in the API and on the command line, and figures that tables once had wrong. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { cliJson, runCli } from "../support/cli.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { chromeTrace, regularTrace, slice } from "../support/traces.mjs";
import { assertNear, sum, toolRows, using } from "./support/tables.mjs";
import { jsonTrace, trainingJob } from "./support/training-job.mjs";

const JAX = fixture("recorded/jax-mlp-train");

describe("trace.table()", () => {
  test("every table gives the columns that the list declares", () =>
    using(trainingJob({ hosts: 2, steps: 3 }), async (trace) => {
      for (const { name, columns, available, reason } of await trace.tables()) {
        const table = await trace.table(name, { limit: 1 });
        assert.deepEqual(table.columns, columns, name);
        assert.equal(available, reason === null, name);
        for (const row of table.rows)
          assert.deepEqual(
            Object.keys(row),
            columns.map(({ id }) => id),
          );
      }
    }));

  test("pages of a sorted and filtered table join up to the whole", () =>
    using(regularTrace(1000), async (trace) => {
      const query = { filter: "op 4 ", sort: "name", descending: true, columns: ["name", "id"] };
      const whole = await trace.table("events", query);
      const pages = await Promise.all(
        [0, 100].map((offset) => trace.table("events", { ...query, offset, limit: 100 })),
      );
      assert.deepEqual(
        pages.flatMap(({ rows }) => rows),
        whole.rows.slice(0, 200),
      );
      assert.equal(whole.rows[0].name, "op 49");
      assert.equal(pages[1].totalRows, whole.rows.length);
      const csv = await trace.tableCsv("events", { ...query, limit: 1 });
      assert.deepEqual(csv.trim().split(/\r?\n/), ["name,id", `op 49,${whole.rows[0].id}`]);
    }));

  test("an unknown table, column or step is refused by name", () =>
    using(JAX, async (trace) => {
      for (const [name, options] of [
        ["nothing"],
        ["ops", { sort: "nothing" }],
        ["ops", { step: "nothing" }],
      ]) {
        await assert.rejects(trace.table(name, options), {
          code: "invalid-argument",
          message: /"nothing"/,
        });
      }
    }));
});

test("tracelane table prints text with units, JSON and CSV, and lists the tables", async () => {
  const slowest = ["table", "steps", JAX, "--sort", "duration_ms", "--limit", "1"];
  assert.match((await runCli(slowest)).stdout, /\ntrain 12 .* 64\.\d\d ms/);
  assert.deepEqual(
    (await cliJson([...slowest, "--json"])).map(({ number }) => number),
    [12],
  );
  assert.match(
    (await runCli([...slowest, "--csv", "--columns", "name"])).stdout,
    /^name\r?\ntrain 12\r?\n$/,
  );
  assert.match((await runCli(["table"])).stdout, /^steps: .*\n {2}name, host/);
  assert.equal((await runCli(["table", "nothing", JAX])).status, 2);
});

describe("figures", () => {
  test("a block from an earlier step is held at the peak", () =>
    using(fixture("recorded/tf-keras-compute-bound"), async (trace) => {
      const { rows } = await trace.table("peak_blocks", { filter: "AssignSubVariableOp_4" });
      assert.equal(
        sum(rows, (row) => row.total_bytes),
        3_211_264,
      );
    }));

  test("no sum wraps", () => {
    const op = (_, tid) => slice("aten::wait", 0, 600e6, { cat: "cpu_op", tid });
    return using(chromeTrace(Array.from({ length: 20_000 }, op)), async (trace) => {
      const rows = await toolRows(trace, "framework_op_stats");
      assertNear(
        rows.find(({ operation }) => operation === "aten::wait").total_time / 1e6,
        12_000_000,
      );
    });
  });

  test("past its limit a tool refuses at once, and the table and the trace still answer", () => {
    const op = (_, i) => slice(`aten::op${i}`, 2 * i, 1, { cat: "cpu_op" });
    return using(chromeTrace(Array.from({ length: 200_001 }, op)), async (trace) => {
      await assert.rejects(trace.tool("framework_op_stats"), {
        code: "limit-exceeded",
        message: /table/,
      });
      assert.ok((await trace.table("ops", { limit: 1 })).totalRows > 200_000);
    });
  });

  test("occupancy is what the launch allows, and not what it achieved", () => {
    const args = {
      grid: [1, 1, 1],
      block: [256, 1, 1],
      "registers per thread": 168,
      "shared memory": 0,
      "est. achieved occupancy %": 3,
    };
    const deviceProperties = [
      {
        id: 0,
        name: "NVIDIA H100 80GB HBM3",
        computeMajor: 9,
        computeMinor: 0,
        maxThreadsPerMultiprocessor: 2048,
        regsPerMultiprocessor: 65536,
        sharedMemPerMultiprocessor: 233472,
      },
    ];
    const trace = {
      deviceProperties,
      ...JSON.parse(jsonTrace([["gemm", 0, 10, { cat: "kernel", pid: 0, tid: 7, args }]])),
    };
    return using(Buffer.from(JSON.stringify(trace)), async (opened) => {
      assert.equal((await opened.table("kernel_totals")).rows[0].occupancy_percent, 12.5);
    });
  });

  test("shapes lose the file's line breaks", () => {
    const text = jsonTrace([
      [
        "aten::mm",
        0,
        10,
        {
          cat: "cpu_op",
          args: {
            "Input Dims": [
              [2, 3],
              [3, 4],
            ],
          },
        },
      ],
    ]);
    return using(Buffer.from(JSON.stringify(JSON.parse(text), null, 2)), async (trace) => {
      assert.equal((await trace.table("ops_by_shape")).rows[0].shapes, "[[2, 3], [3, 4]]");
    });
  });

  test("XProf's own roofline page gets Program rows, and no null cell", () =>
    using(fixture("misread/fp32-matmul-h100.json"), async (trace) => {
      const rows = await toolRows(trace, "roofline_model", { forFrontEnd: true });
      assert.equal(rows[0].category, "Program");
      assert.ok(rows.every((row) => !Object.values(row).includes(null)));
    }));

  test("a copy's rate is not past the roof", needsSharedProfiles, () =>
    using(sharedProfile("public/jax-tpu-v6e-2025-inference.xplane.pb"), async (trace) => {
      const { rows } = await trace.table("roofline", { filter: "copy-start" });
      assert.deepEqual(
        rows.filter((row) => row.efficiency_percent > 100),
        [],
      );
    }),
  );

  test("the verdict on tf.data fits its table", needsSharedProfiles, () =>
    using(sharedProfile("public/tf-gpu-2020-multi-worker.xplane.pb"), async (trace) => {
      const { rows, notes } = await trace.table("data_pipelines");
      assert.ok(rows.some((row) => row.max_ms > 6));
      assert.doesNotMatch(
        JSON.stringify([notes, await trace.tool("tf_data_bottleneck_analysis")]),
        /No pipeline took/,
      );
    }),
  );
});
