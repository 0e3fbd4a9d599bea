/** rocprofv3's own JSON. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "tracelane";
import { using } from "../analysis/support/tables.mjs";
import { needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { bytesOf } from "../support/traces.mjs";
import { argsOf, lines, noteCodes, timeline } from "./support/reading.mjs";

const record = (startUs, endUs, id, more) => ({
  start_timestamp: 5e14 + startUs * 1000,
  end_timestamp: 5e14 + endUs * 1000,
  thread_id: 9,
  correlation_id: { internal: id, external: 0 },
  ...more,
});

function processOf(pid, gpu) {
  const dispatch_info = {
    kernel_id: 4,
    agent_id: { handle: 21 },
    queue_id: { handle: 1 },
    grid_size: { x: 1000, y: 1, z: 1 },
    workgroup_size: { x: 256, y: 1, z: 1 },
  };
  return {
    metadata: { pid, command: ["train.py", "--key=s3cret"] },
    buffer_records: {
      kernel_dispatch: [record(20, 50, 2, { stream_id: { handle: 3 }, dispatch_info })],
      hip_api: [record(5, 7, 2, { kind: 1, operation: 1 })],
      marker_api: [record(0, 10, 1)],
      memory_copy: [
        record(60, 70, 3, {
          bytes: 64,
          src_agent_id: { handle: 21 },
          dst_agent_id: { handle: 20 },
        }),
      ],
      scratch_memory: [],
    },
    // Names may come after the records that use them.
    agents: [
      { id: { handle: 20 }, type: 1 },
      {
        id: { handle: 21 },
        type: 2,
        logical_node_type_id: gpu,
        product_name: "AMD Instinct MI300X",
      },
    ],
    kernel_symbols: [
      { kernel_id: 4, kernel_name: "_Z4gemm.kd", formatted_kernel_name: 'gemm<"]}">' },
    ],
    strings: {
      buffer_records: [{ operations: [] }, { operations: ["hipMalloc", "hipLaunchKernel"] }],
      marker_api: [{ key: 1, value: "aten::mm, op_id = 3" }],
    },
  };
}

const textOf = (processes, indent) =>
  JSON.stringify({ "rocprofiler-sdk-tool": processes }, null, indent);
const EVENTS = ["aten::mm|0|10", "hipLaunchKernel|5|2", 'gemm<"]}">|20|30', "Memcpy DtoH|60|10"];

test("kernels, calls, markers and copies, linked as in any other profile", () =>
  using(Buffer.from(textOf([processOf(9, 0)])), async (trace) => {
    assert.deepEqual([trace.info.format, noteCodes(trace)], ["rocprof", []]);
    assert.deepEqual(await timeline(trace), EVENTS);
    assert.deepEqual(await lines(trace, "SELECT op, grid_size FROM kernels LIMIT 1"), [
      "aten::mm|4",
    ]);
    assert.equal((await argsOf(trace, "Memcpy DtoH")).bytes, 64);
    assert.match((await lines(trace, "SELECT * FROM hardware"))[0], /MI300X/);
    assert.ok(!Buffer.from(await bytesOf(trace.export())).includes("s3cret"));
  }));

test("it reads the same however it was saved", async () => {
  const pretty = textOf([processOf(9, 0)], 2).replaceAll("\n", "\r\n");
  const respelt = ['"$&"', "$&.0"].map((form) => Buffer.from(pretty.replace(/(?<=": )\d+/g, form)));
  for (const bytes of [
    ...respelt,
    Buffer.from(`\ufeff${pretty}\n`),
    Buffer.from(`\ufeff${pretty}`, "utf16le"),
  ])
    assert.deepEqual(await using(bytes, timeline), EVENTS);
});

test("each process is a host, in the order of their GPUs", () =>
  using(Buffer.from(textOf([processOf(9, 1), processOf(12, 0)])), ({ info }) =>
    assert.deepEqual(
      info.hosts.map(({ id, name }) => [name, info.processes.find(({ host }) => host === id).name]),
      [
        ["rank 0", "GPU 0"],
        ["rank 1", "GPU 1"],
      ],
    ),
  ));

test("a cut file keeps its whole records, and says what it lost", async () => {
  const text = textOf([processOf(9, 0)]);
  await using(Buffer.from(text.slice(0, text.indexOf("hip_api") + 30)), async (trace) => {
    assert.deepEqual(await timeline(trace), ["kernel #4|0|30"]);
    assert.deepEqual(noteCodes(trace).sort(), ["cut-off", "names-missing"]);
  });
  await assert.rejects(open(Buffer.from(text.slice(0, 60))), { code: "no-events" });
});

test("a crowd of streams that are hardly used shares its queue's track", () => {
  const process = processOf(9, 0);
  const [kernel] = process.buffer_records.kernel_dispatch;
  const on = (handle, i) => ({
    ...kernel,
    ...record(100 * i, 100 * i + 9, i),
    stream_id: { handle },
  });
  const streams = [...Array(9).fill(3), ...Array.from({ length: 50 }, (_, i) => 10 + i)];
  process.buffer_records = { kernel_dispatch: streams.map(on) };
  return using(Buffer.from(textOf([process])), async (trace) =>
    assert.deepEqual(await lines(trace, "SELECT track, count(*) FROM events GROUP BY 1"), [
      "Queue 1|50",
      "Stream 3|9",
    ]),
  );
});

test("records of other kinds are counted in a note", () => {
  const process = processOf(9, 0);
  process.buffer_records.scratch_memory = [record(1, 2, 5), record(3, 4, 6)];
  return using(Buffer.from(textOf([process])), ({ info: { notes } }) => {
    assert.deepEqual([notes[0].code, notes[0].count], ["data-skipped", 2]);
    assert.match(notes[0].message, /scratch_memory/);
  });
});

test("a real file has its published totals", needsSharedProfiles, () =>
  using(sharedProfile("workloads/rocprofv3-results.json.gz"), async (trace) => {
    const query =
      "SELECT count(*), round(sum(duration_ms), 3) FROM events WHERE category = 'kernel'";
    assert.deepEqual(await lines(trace, query), ["43915|4441.741"]);
    // Its optimizer runs 50 times, and each step has 26 collectives.
    assert.equal((await trace.steps()).length, 49);
  }),
);
