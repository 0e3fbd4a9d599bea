/** What a snapshot is found to hold. */

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { using } from "../analysis/support/tables.mjs";
import { cliJson, runCli } from "../support/cli.mjs";
import { needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { bytesOf, chromeTrace, slice } from "../support/traces.mjs";
import { MIB, pickled, START_US, training } from "./support/snapshots.mjs";

const healthy = training();
const explain = (source) => using(source, (trace) => trace.explain());
const codesOf = ({ findings }) => findings.map(({ code }) => code);
const sum = (values) => values.reduce((total, value) => total + value, 0);

test("the peak, what is reserved, and each block's role", () =>
  using(healthy.path, async (trace) => {
    assert.equal(trace.info.format, "snapshot");
    const [peak] = (await trace.table("memory_peaks")).rows;
    assert.deepEqual(
      [peak.peak_bytes, peak.reserved_bytes, peak.start_bytes],
      [healthy.peakBytes, healthy.reservedBytes, 0],
    );
    const query =
      "SELECT role, op, source, count(*) AS n FROM allocations GROUP BY 1, 2, 3 ORDER BY 1, 2";
    assert.deepEqual(
      (await trace.sql(query)).rows.map((row) => Object.values(row).join()),
      [
        "activation,aten::embedding,model.py:5,6",
        "activation,aten::mm,model.py:12,24",
        "gradient,MmBackward0,,30",
        "optimizer state,aten::zeros_like,,4",
        "parameter,aten::to,train.py:10,4",
        "temporary,MmBackward0,,30",
        "temporary,aten::mul,model.py:13,24",
      ],
    );
  }));

test("every view of a moment adds up to what is in use then", () =>
  using(healthy.path, async (trace) => {
    const { rows: blocks } = await trace.table("allocations");
    const aliveAt = (moment) =>
      blocks.filter(
        (block) => block.start_moment <= moment && moment < (block.end_moment ?? Infinity),
      );
    const bytesOfRows = (rows) => sum(rows.map(({ bytes }) => bytes));
    for (const [moment, groupBy] of [
      [0, "stack"],
      [33, "module"],
      [120, "op"],
    ]) {
      const memory = await trace.memory({ moment, groupBy });
      const totals = [
        memory.usedBytes,
        bytesOfRows(memory.roles),
        bytesOfRows(memory.tree.filter(({ parent }) => parent < 0)),
        bytesOfRows((await trace.table("memory_owners", { moment })).rows),
        bytesOfRows((await trace.table("allocations", { atMs: memory.place })).rows),
        memory.reservedBytes - memory.freePieces.totalBytes,
      ];
      assert.deepEqual(new Set(totals), new Set([bytesOfRows(aliveAt(moment))]));
    }
    const { start, end } = await trace.memory();
    for (const columns of [1, 7, 400]) {
      const { moments, usedBytes, roleBytes, bands } = await trace.memoryChart({
        start,
        end,
        columns,
      });
      assert.equal(Math.max(...usedBytes), healthy.peakBytes);
      for (const [column, moment] of moments.entries()) {
        const drawn = bands.bytes.filter(
          (_, i) => bands.firstColumn[i] <= column && column < bands.endColumn[i],
        );
        const totals = [
          usedBytes[column],
          sum(drawn),
          sum(roleBytes.filter((_, i) => i % columns === column)),
        ];
        assert.deepEqual(new Set(totals), new Set([bytesOfRows(aliveAt(moment))]));
      }
    }
    await assert.rejects(trace.table("ops", { moment: 1 }), { code: "invalid-argument" });
  }));

test("a history that has lost its start is worked out from the last state", () =>
  using(training("--last-entries 130").path, async (trace) => {
    const memory = await trace.memory({ moment: 1e9 });
    assert.deepEqual(
      [memory.peakBytes, memory.usedBytes, memory.reservedBytes],
      [healthy.peakBytes, healthy.lastBytes, healthy.reservedBytes],
    );
    const held = Object.fromEntries(memory.roles.map(({ role, bytes }) => [role, bytes / MIB]));
    assert.deepEqual([held.parameter, held["optimizer state"]], [16, 32]);
  }));

test("explain names the peak's owners, and a leak only where there is one", async () => {
  const explanation = await explain(healthy.path);
  assert.deepEqual([explanation.healthy, codesOf(explanation)], [true, ["peak-memory"]]);
  assert.match(
    explanation.summary,
    /The peak is 118 MiB: 55(\.\d)?% activations, 27(\.\d)?% optimizer state/,
  );
  assert.match(
    explanation.findings[0].summary,
    /holds 64(\.0)? MiB, allocated by "aten::mm" at "model.py:12"/,
  );
  for (const flags of ["", "--inference", "--last-entries 300"]) {
    const leaking = await explain(training(`--steps 9 --leaking-steps 9 ${flags}`).path);
    assert.equal(leaking.healthy, false, flags);
    assert.match(
      leaking.findings[0].summary,
      /leaks about 3(\.0+)? MiB an iteration.*"aten::clone" at "train.py:31"/,
    );
  }
  for (const flags of [
    "--steps 20 --leaking-steps 6",
    "--steps 1 --layers 30",
    "--steps 9 --inference",
  ]) {
    assert.deepEqual(codesOf(await explain(training(flags).path)), ["peak-memory"], flags);
  }
});

test("an out-of-memory entry says why the request did not fit", async () => {
  const [pieces] = (await explain(training("--fail-mib 20").path)).findings;
  assert.equal(pieces.code, "out-of-memory");
  assert.match(pieces.evidence[0], /in 12 pieces, and the largest was 16(\.0)? MiB/);
  assert.match(pieces.advice, /expandable_segments/);
  const [full] = (await explain(training("--fail-mib 500").path)).findings;
  assert.match(full.evidence[0], /411 MiB was missing/);
  assert.doesNotMatch(full.advice, /expandable_segments/);
});

test("mapped ranges join, and a piece of another stream does not serve", async () => {
  const entry = (action, addr, size, stream = 0) =>
    JSON.stringify({ action, addr, size, stream, device_free: 0 });
  const entries = [
    entry("segment_map", 0, 1024),
    entry("segment_map", 1024, 3072),
    entry("alloc", 0, 500),
    entry("segment_unmap", 2048, 1024),
    entry("segment_alloc", 8192, 4096, 7),
    entry("oom", 0, 2000),
  ];
  const { failures } = await using(pickled(`{"device_traces": [[${entries}]]}`), (trace) =>
    trace.memory(),
  );
  assert.match(
    failures[0].why,
    /6\.50? KiB that was free, in 3 pieces, and the largest was 4(\.0+)? KiB\. That one belongs to another stream/,
  );
});

test("diff compares two snapshots, and gates on their peaks", async () => {
  const paths = [healthy.path, training("--activation-mib 24").path];
  const result = await cliJson(["diff", "--json", ...paths]);
  assert.match(
    result.summary,
    /^B's peak memory is 27(\.\d)?% higher.*"activation" holds 32(\.0)? MiB more.*"aten::mm at model.py:12"/,
  );
  assert.deepEqual([result.hasTimes, result.memoryOwners[0].delta], [false, 32 * MIB]);
  assert.equal((await runCli(["diff", "--fail-above", "30", ...paths])).status, 0);
  assert.notEqual((await runCli(["diff", "--fail-above", "20", ...paths])).status, 0);
});

test("beside its trace, a snapshot lies on the same timeline and in no verdict on time", async () => {
  const folder = dirname(training().path);
  const steps = [0, 1, 2].flatMap((i) => [
    slice(`ProfilerStep#${i}`, 1000 * i, 1000),
    slice("aten::mm", 1000 * i, 990, { cat: "cpu_op" }),
  ]);
  const timeline = chromeTrace(steps, { baseTimeNanoseconds: (START_US - 500) * 1000 });
  writeFileSync(join(folder, "job.pt.trace.json"), timeline);
  await using(folder, async (trace) => {
    assert.deepEqual(
      trace.info.hosts.map(({ format }) => format),
      ["json", "snapshot"],
    );
    const [first] = (await trace.table("allocations")).rows;
    assert.ok(Math.abs(first.start_ms - 0.501) < 0.001, `${first.start_ms}`);
    const explanation = await trace.explain();
    assert.deepEqual(explanation.typicalStep, (await explain(timeline)).typicalStep);
    assert.deepEqual(codesOf(explanation), ["peak-memory"]);
  });
});

test("an export of a snapshot has the same blocks", () =>
  using(healthy.path, async (trace) => {
    const options = { columns: ["bytes", "role", "stack", "start_ms", "end_moment"] };
    const again = await using(await bytesOf(trace.export()), (copy) =>
      copy.table("allocations", options),
    );
    assert.deepEqual(again.rows, (await trace.table("allocations", options)).rows);
  }));

test("the known answers of real snapshots", needsSharedProfiles, async () => {
  const measure = (name) =>
    using(sharedProfile(`workloads/torch-memory-snapshot-${name}.pickle`), async (trace) => {
      const [peak] = (await trace.table("memory_peaks")).rows;
      const { totalRows } = await trace.table("allocations", {
        where: { before_recording: false },
        limit: 0,
      });
      return {
        ...peak,
        blocks: totalRows,
        codes: codesOf(await trace.explain()),
        roles: (await trace.memory()).roles,
      };
    });
  const small = await measure("small");
  assert.deepEqual([small.blocks, small.peak_bytes - small.start_bytes], [520, 2_255_398_132]);
  const { blocks, peak_bytes, start_bytes, reserved_bytes, codes, roles } =
    await measure("transformer-training");
  const held = Object.fromEntries(roles.map(({ role, bytes }) => [role, bytes]));
  // The model was built before the recording. Adam keeps two copies, and is replacing the last weight's.
  assert.equal(held.parameter, held.gradient);
  assert.ok(Math.abs(held["optimizer state"] / held.parameter - 2) < 0.06);
  assert.deepEqual(
    [blocks, peak_bytes, peak_bytes - start_bytes, reserved_bytes, codes],
    [6526, 7_013_335_044, 1_918_013_444, 7_235_174_400, ["peak-memory"]],
  );
});
