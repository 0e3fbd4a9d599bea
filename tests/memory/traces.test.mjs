/** The allocations in a trace. */

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { using } from "../analysis/support/tables.mjs";
import { needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { chromeTrace, slice } from "../support/traces.mjs";

/** One step, with 5,000 bytes in use before it. */
function trainingStep({ hasAddresses }) {
  let total = 5000;
  const change = (ts, Addr, Bytes) => {
    const known = hasAddresses && {
      Addr,
      "Total Allocated": (total += Bytes),
      "Total Reserved": 20_000,
    };
    return {
      ph: "i",
      name: "[memory]",
      pid: 1,
      tid: 1,
      ts,
      args: { "Device Type": 1, "Device Id": 0, Bytes, ...known },
    };
  };
  const op = (name, ts, dur) => slice(name, ts, dur, { cat: "cpu_op" });
  return chromeTrace([
    slice("model.py(4): forward", 0, 30, { cat: "python_function" }),
    slice("nn.Module: Linear_0", 1, 28, { cat: "python_function" }),
    op("aten::linear", 2, 20),
    change(3, 1, 1000),
    change(4, 2, 300),
    change(5, 2, -300),
    op("autograd::engine::evaluate_function: MmBackward0", 40, 20),
    op("aten::mm", 41, 18),
    change(42, 3, 2000),
    change(43, 2, 70),
    change(44, 2, -70),
    change(45, 1, -1000),
    slice("Optimizer.step#Adam.step", 70, 20, { cat: "user_annotation" }),
    op("aten::zeros_like", 71, 5),
    change(72, 4, 400),
    change(95, 3, -2000),
  ]);
}

test("blocks have their op, module, line and role", () =>
  using(trainingStep({ hasAddresses: true }), async (trace) => {
    const { rows, notes } = await trace.table("allocations", {
      columns: ["bytes", "role", "op", "module", "source", "lifetime_ms"],
    });
    assert.deepEqual(
      rows.map((row) => Object.values(row).join()),
      [
        "1000,activation,aten::linear,Linear_0,model.py(4): forward,0.042",
        "300,temporary,aten::linear,Linear_0,model.py(4): forward,0.001",
        "2000,gradient,aten::mm,,,0.053",
        "70,temporary,aten::mm,,,0.001",
        "400,optimizer state,aten::zeros_like,Optimizer.step#Adam.step,,",
      ],
    );
    assert.match(notes[0], /^4\.88 KiB at the peak was allocated before the recording began/);
    const { usedBytes, reservedBytes, roles } = await trace.memory();
    assert.deepEqual(
      [usedBytes, reservedBytes, roles[0]],
      [8070, 20_000, { role: "unknown", bytes: 5000, occurs: true }],
    );
  }));

test("without addresses there are no owners, and a note says how to record them", () =>
  using(trainingStep({ hasAddresses: false }), async (trace) => {
    const { blocks, peakBytes, notes } = await trace.memory();
    assert.deepEqual([blocks, peakBytes], [0, 3070]);
    assert.match(notes[0], /no address.*profile_memory=True/);
  }));

test("in real traces, the owners add up to each peak", needsSharedProfiles, async () => {
  const names = readdirSync(sharedProfile("public")).filter((name) =>
    /memory|keras-run|multi-worker/.test(name),
  );
  assert.ok(names.length > 1);
  for (const name of names) {
    await using(sharedProfile("public", name), async (trace) => {
      for (const { allocator, peak_bytes } of (await trace.table("memory_peaks")).rows) {
        const { rows } = await trace.table("memory_owners", { where: { allocator } });
        assert.equal(
          rows.reduce((sum, { bytes }) => sum + bytes, 0),
          Math.max(0, peak_bytes),
          `${name}, ${allocator}`,
        );
      }
    });
  }
});
