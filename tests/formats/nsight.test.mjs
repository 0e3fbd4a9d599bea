/** Nsight Systems' SQLite export. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { open } from "tracelane";
import { simulateJob } from "../../bench/simulate/job.mjs";
import { globalId, runSqlite, writeNsightExport } from "../../bench/simulate/nsight-export.mjs";
import { using } from "../analysis/support/tables.mjs";
import { runCli } from "../support/cli.mjs";
import { needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { bytesOf } from "../support/traces.mjs";
import { argsOf, exportOf, lines, noteCodes, saved, timeline } from "./support/reading.mjs";

const span = (startUs, endUs) => ({ start: startUs * 1000, end: endUs * 1000 });
const onHost = (startUs, endUs, more, pid = 7) => ({
  ...span(startUs, endUs),
  globalTid: globalId(pid, pid),
  ...more,
});
const onGpu = (startUs, endUs, more, pid = 7) => ({
  ...span(startUs, endUs),
  globalPid: globalId(pid),
  deviceId: 0,
  streamId: 13,
  ...more,
});
const launch = (atUs, correlationId, pid) =>
  onHost(atUs, atUs + 2, { nameId: "cudaLaunchKernel_v7000", correlationId }, pid);
const range = (startUs, endUs, text, more, pid) =>
  onHost(startUs, endUs, { eventType: 59, text, ...more }, pid);

const ONE_KERNEL = {
  NVTX_EVENTS: [range(0, 10, "aten::mm, seq = 4, op_id = 9, sizes = [[8, 4], [4, 2]]")],
  CUPTI_ACTIVITY_KIND_RUNTIME: [launch(5, 1)],
  CUPTI_ACTIVITY_KIND_KERNEL: [
    onGpu(20, 50, { correlationId: 1, demangledName: "gemm<float>", gridX: 4, gridY: 2, gridZ: 1 }),
  ],
};

function simulated() {
  const path = join(tempDir(), "job.sqlite");
  writeNsightExport(path, simulateJob(5, "rank stalls once").ranks);
  return path;
}

test("a kernel has its launch, its op and the op's shapes", () =>
  using(exportOf(ONE_KERNEL), async (trace) => {
    assert.deepEqual([trace.info.format, noteCodes(trace)], ["nsight", []]);
    assert.deepEqual(await timeline(trace), [
      "aten::mm|0|10",
      "cudaLaunchKernel|5|2",
      "gemm<float>|20|30",
    ]);
    assert.deepEqual(await lines(trace, "SELECT op, shapes, grid_size FROM kernels"), [
      "aten::mm|[[8, 4], [4, 2]]|8",
    ]);
  }));

test("columns are found by name, and those that a version lacks are left out", async () => {
  const kernels = [{ later: "x", shortName: "gemm", end: 9000, deviceId: 1, start: 2000 }];
  await using(exportOf({ CUPTI_ACTIVITY_KIND_KERNEL: kernels }), async (trace) => {
    assert.deepEqual(await lines(trace, "SELECT name, duration_ms FROM kernels"), ["gemm|0.007"]);
    assert.equal((await argsOf(trace, "gemm")).grid, undefined);
  });
});

test("copies, fills and whole graphs are work, and waits are not", () => {
  const tables = {
    CUPTI_ACTIVITY_KIND_MEMCPY: [
      onGpu(0, 10, { bytes: 4096, copyKind: 1, srcKind: 0, dstKind: 2 }),
      onGpu(10, 20, { bytes: 8, copyKind: 2, srcKind: 2, dstKind: 1 }),
    ],
    CUPTI_ACTIVITY_KIND_MEMSET: [onGpu(20, 25, { bytes: 64 })],
    CUPTI_ACTIVITY_KIND_GRAPH_TRACE: [onGpu(30, 60, { graphId: 2 })],
    CUPTI_ACTIVITY_KIND_SYNCHRONIZATION: [onGpu(60, 900, { syncType: 4, streamId: 2 ** 32 - 1 })],
    MPI_COLLECTIVES_EVENTS: [onHost(0, 1)],
  };
  return using(exportOf(tables), async (trace) => {
    assert.deepEqual(await timeline(trace), [
      "Memcpy HtoD (Pageable -> Device)|0|10",
      "Memcpy DtoH (Device -> Pinned)|10|10",
      "Memset (Device)|20|5",
      "CUDA graph 2|30|30",
      "Context Sync|60|840",
    ]);
    assert.deepEqual(await lines(trace, "SELECT name FROM kernels"), ["CUDA graph 2"]);
    assert.match((await trace.explain()).summary, /device is busy for 6\.1%/);
    assert.deepEqual(noteCodes(trace).sort(), ["data-skipped", "opaque-graphs"]);
    assert.match(JSON.stringify(trace.info.notes), /MPI_COLLECTIVES_EVENTS/);
  });
});

test("ranges nest, overlap, mark moments, name threads and stay open", () => {
  const ranges = [
    range(0, 0, "trainer", { eventType: 39, end: null }),
    range(0, 0, "NCCL", { eventType: 75, end: null }),
    range(0, 40, null, { textId: "forward", int64Value: 3 }),
    range(10, 60, "request", { eventType: 60 }),
    range(15, 0, "ready", { eventType: 34, end: null }),
    range(50, 0, "unfinished", { end: null }),
  ];
  return using(exportOf({ NVTX_EVENTS: ranges }), async (trace) => {
    assert.deepEqual(await timeline(trace, ", track"), [
      "forward|0|40|trainer",
      "request|10|50|NVTX ranges",
      "ready|15|0|trainer",
      "unfinished|50|10|trainer",
    ]);
    assert.equal((await argsOf(trace, "forward")).payload, 3);
    assert.deepEqual(noteCodes(trace), ["begin-without-end"]);
  });
});

for (const nameOf of [(n) => `iteration ${n}`, (n) => `train_step_${n}`, () => "my_loop_body"]) {
  test(`ranges like "${nameOf(1)}" are the steps`, () => {
    const steps = [0, 1, 2, 3, 4];
    const tables = {
      NVTX_EVENTS: steps.map((n) => range(n * 1000, n * 1000 + 990, nameOf(n))),
      CUPTI_ACTIVITY_KIND_RUNTIME: steps.map((n) => launch(n * 1000 + 5, n)),
      CUPTI_ACTIVITY_KIND_KERNEL: steps.map((n) =>
        onGpu(n * 1000 + 10, n * 1000 + 900, { correlationId: n, demangledName: "gemm" }),
      ),
    };
    return using(exportOf(tables), async (trace) =>
      assert.equal((await trace.steps()).length, steps.length),
    );
  });
}

/** Device work one after another, from a list of `[name, microseconds, stream]`. */
function inTurn(work, startUs = 0) {
  return work.map(([demangledName, us, streamId = 13]) =>
    onGpu(startUs, (startUs += us), { demangledName, streamId }),
  );
}

test("with kernels alone, the steps are the optimizer's and not the collectives'", () => {
  const layer = [
    ["gemm", 9],
    ["norm", 2],
    ["gelu", 2],
    ["ncclDevKernel_AllReduce", 50, 20],
  ];
  const update = [
    ["multi_tensor_apply_kernel<Lerp>", 5],
    ["fill", 1],
    ["multi_tensor_apply_kernel<Add>", 5],
  ];
  const step = [["embedding", 3], ...Array(8).fill(layer).flat(), ...update];
  const tables = { CUPTI_ACTIVITY_KIND_KERNEL: inTurn(Array(6).fill(step).flat()) };
  return using(exportOf(tables), async (trace) => {
    const lengthsUs = (await trace.steps()).map(({ durationMs }) => Math.round(1e3 * durationMs));
    assert.deepEqual(lengthsUs, Array(5).fill(518));
    assert.match((await trace.explain()).findings.at(-1).advice, /NVTX/);
  });
});

test("copies that prepare one long kernel are no steps", () => {
  const copy = (_, i) =>
    onGpu(10 * i, 10 * i + 4, { bytes: 8, copyKind: 1, srcKind: 0, dstKind: 2 });
  const tables = {
    CUPTI_ACTIVITY_KIND_RUNTIME: Array.from({ length: 90 }, (_, i) => launch(3 * i, i)),
    CUPTI_ACTIVITY_KIND_MEMCPY: Array.from({ length: 30 }, copy),
    CUPTI_ACTIVITY_KIND_KERNEL: inTurn([["simulate", 1e6]], 305),
  };
  return using(exportOf(tables), async (trace) => assert.deepEqual(await trace.steps(), []));
});

test("NCCL's payloads give each collective its size, and each process its rank", () => {
  const fields = { "Message size [bytes]": 8, "No. of ranks": 16, Rank: 20 };
  const payload = (rank) => {
    const blob = Buffer.alloc(32 + 24);
    blob.writeUInt32LE(77, 8);
    blob.writeBigUInt64LE(1n << 20n, 32 + 8);
    blob.writeInt32LE(2, 32 + 16);
    blob.writeInt32LE(rank, 32 + 20);
    return blob;
  };
  const pids = [8, 7];
  const tables = {
    NVTX_PAYLOAD_SCHEMA_ENTRIES: Object.entries(fields).map(([name, offset]) => ({
      schemaId: 77,
      name,
      offset,
    })),
    NVTX_EVENTS: pids.map((pid, rank) =>
      range(0, 9, "ncclAllReduce", { binaryData: payload(rank) }, pid),
    ),
    CUPTI_ACTIVITY_KIND_RUNTIME: pids.map((pid) => launch(3, 1, pid)),
    CUPTI_ACTIVITY_KIND_KERNEL: pids.map((pid) =>
      onGpu(10, 90, { correlationId: 1, demangledName: "ncclDevKernel_AllReduce_Sum_f32" }, pid),
    ),
  };
  return using(exportOf(tables), async (trace) => {
    const { hosts, processes } = trace.info;
    assert.deepEqual(
      hosts.map(({ id, rank }) => [rank, processes.find(({ host }) => host === id).name]),
      [
        [0, "Process 8"],
        [1, "Process 7"],
      ],
    );
    assert.deepEqual(
      await lines(trace, "SELECT DISTINCT bytes, group_size FROM collective_calls"),
      ["1048576|2"],
    );
  });
});

test("the GPU is named, its metrics are counters, and the clock is the wall's", () => {
  const tables = {
    ...ONE_KERNEL,
    TARGET_INFO_SESSION_START_TIME: [{ utcEpochNs: 1_750_000_000_000_000_001n }],
    TARGET_INFO_GPU: [
      { id: 0, name: "NVIDIA T400", smCount: 6 },
      { id: 1, name: "NVIDIA A100-SXM4-80GB", smCount: 108 },
    ],
    TARGET_INFO_CUDA_DEVICE: [{ pid: 7, cudaId: 0, gpuId: 1 }],
    TARGET_INFO_GPU_METRICS: [{ typeId: 257, metricId: 3, metricName: "SMs Active" }],
    GPU_METRICS: [10, 90].map((value) => ({ typeId: 257, metricId: 3, timestamp: value, value })),
  };
  return using(exportOf(tables), async (trace) => {
    assert.equal(trace.info.hosts[0].wallClockStartNs, "1750000000000000001");
    const counter = trace.info.tracks.find(({ kind }) => kind === "counter");
    assert.deepEqual(
      [counter.name, counter.series[0].max, trace.info.processes[counter.process].name],
      ["SMs Active", 90, "GPU 0"],
    );
    assert.match((await lines(trace, "SELECT * FROM hardware"))[0], /A100/);
  });
});

test("the job's environment, command line and output reach no answer or export", async () => {
  const path = exportOf({
    ...ONE_KERNEL,
    TARGET_INFO_SYSTEM_ENV: [{ name: "DeviceEnvironment", value: "HF_TOKEN=s3cret" }],
    META_DATA_CAPTURE: [{ name: "PROCESS_0:ARGUMENT_1", value: "--key=s3cret" }],
    PROCESSES: [{ globalPid: globalId(7), pid: 7, name: "/bin/python train.py --key=s3cret" }],
    ProcessStreams: [{ globalPid: globalId(7), nameId: "logged in with s3cret" }],
  });
  await using(path, async (trace) => {
    assert.equal(trace.info.processes[0].name, "python 7");
    const answers = [trace.info, await trace.explain(), await trace.search("s3cret")];
    for (const { name } of await trace.tables())
      answers.push(await trace.table(name).catch(String));
    assert.doesNotMatch(JSON.stringify(answers), /s3cret/);
    for (const format of ["json", "xspace"])
      assert.ok(!Buffer.from(await bytesOf(trace.export({ format }))).includes("s3cret"), format);
  });
});

test("an export is the same as a file, as bytes, gzipped, piped, in a logdir and with a write-ahead log", async () => {
  const path = simulated();
  const bytes = readFileSync(path);
  const summary = (source) =>
    using(source, (trace) =>
      lines(trace, "SELECT host, count(*), sum(end_ms) FROM events GROUP BY 1"),
    );
  const expected = await summary(path);
  assert.ok(expected.length > 1);
  runSqlite(join(dirname(path), "runs.sqlite"), "CREATE TABLE metrics (loss);");
  const logged = saved("logged.sqlite", bytes);
  runSqlite(logged, "PRAGMA journal_mode = WAL;");
  for (const source of [
    bytes,
    new Blob([bytes]),
    saved("a.sqlite.gz", gzipSync(bytes)),
    dirname(path),
    logged,
  ])
    assert.deepEqual(await summary(source), expected);
  const piped = await runCli(["sql", "SELECT count(*) FROM hosts", "-", "--csv"], { input: bytes });
  assert.match(piped.stdout, new RegExp(`^${expected.length}\\s*$`, "m"));
});

test("a cut or damaged export keeps what can be read, and says so", async () => {
  const bytes = readFileSync(simulated());
  const whole = await using(bytes, ({ info }) => info.events);
  const damaged = Buffer.from(bytes).fill(0xff, 40 * 4096, 41 * 4096);
  for (const [source, code] of [
    [bytes.subarray(0, bytes.length / 2), "cut-off"],
    [damaged, "damaged-data"],
  ]) {
    await using(source, (trace) => {
      assert.ok(noteCodes(trace).includes(code), code);
      assert.ok(trace.info.events > whole / 10 && trace.info.events < whole);
    });
  }
  await assert.rejects(open(bytes.subarray(0, 200)), { code: "malformed" });
});

test("other databases, and Nsight's own report, are refused with advice", async () => {
  const database = (statement) => {
    const path = join(tempDir(), "other.db");
    runSqlite(path, statement);
    return path;
  };
  await assert.rejects(open(database("CREATE TABLE t (a);")), { code: "not-a-trace" });
  await assert.rejects(open(database("CREATE TABLE rocpd_string (a);")), {
    code: "rocpd-database",
    message: /--output-format json/,
  });
  const endless =
    "CREATE VIEW StringIds AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id FROM n) SELECT id, '' AS value FROM n;";
  await assert.rejects(open(database(endless)), { code: "not-a-trace" });
  await assert.rejects(open(saved("a.nsys-rep", "NVIDIA Tegra Profiler Report 2024")), {
    code: "nsight-report",
    message: /nsys export --type sqlite/,
  });
});

test("a real export has the counts and totals of plain SQL", needsSharedProfiles, () => {
  const path = sharedProfile("workloads/nsys-h100-2gpu.sqlite");
  const copy = saved("copy.sqlite", readFileSync(path));
  return using(path, async (trace) => {
    assert.equal(trace.info.hosts.length, 2);
    const counts = [];
    for (const [table, categories] of [
      ["CUPTI_ACTIVITY_KIND_KERNEL", "'kernel'"],
      ["CUPTI_ACTIVITY_KIND_MEMCPY", "'gpu_memcpy'"],
      ["CUPTI_ACTIVITY_KIND_RUNTIME", "'cuda_runtime', 'cuda_driver'"],
      ["NVTX_EVENTS", "'cpu_op', 'user_annotation'"],
    ]) {
      const [ours] = await lines(
        trace,
        `SELECT count(*), round(sum(duration_ms) * 1e6) FROM events WHERE category IN (${categories})`,
      );
      assert.equal(
        ours,
        runSqlite(copy, `SELECT count(*), sum(end - start) FROM ${table};`).trim(),
      );
      counts.push(parseInt(ours));
    }
    assert.deepEqual(counts, [3442, 904, 5796, 16_782]);
  });
});
