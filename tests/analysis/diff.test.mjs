import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { diff } from "tracelane";
import { cliJson, runCli } from "../support/cli.mjs";
import { fixture, needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { assertNear, sum, using } from "./support/tables.mjs";
import { jsonTrace, trainingJob } from "./support/training-job.mjs";

const compare = (a, b) => using(a, (first) => using(b, (second) => diff(first, second)));
const regressed = { seed: 2, plant: () => ({ kernelUs: { softmax: 3000 } }) };
const statusesOf = (changes) => Object.fromEntries(changes.map((c) => [c.name, c.status]));

describe("diff()", () => {
  test("a regression in one kernel tops the kernels, the ops and the parts", async () => {
    const result = await compare(trainingJob(), trainingJob({ ...regressed, steps: 45 }));
    assert.equal(result.basis, "step");
    assert.match(result.summary, /slower.*"softmax"/);
    const tops = [result.time, result.parts[0], result.kernels[0], result.ops[0]];
    assert.deepEqual(
      tops.map(({ name }) => name),
      ["Step time", "compute", "softmax", "aten::softmax"],
    );
    for (const { name, delta, status } of tops) {
      assertNear(delta, 1, name, { slack: 0.06 });
      assert.equal(status, "changed");
    }
    assert.ok(result.kernels.slice(1).every(({ status }) => status === "noise"));
    assertNear(
      sum(result.parts, ({ delta }) => delta),
      result.time.delta,
    );
  });

  test("runs from one distribution differ by noise, whatever one slow step does", async () => {
    const plant = ({ step }) => step === 2 && { kernelUs: { softmax: 50_000 } };
    for (let seed = 2; seed < 6; seed++) {
      const { time, kernels, summary } = await compare(trainingJob(), trainingJob({ seed, plant }));
      assert.deepEqual(new Set([time, ...kernels].map(({ status }) => status)), new Set(["noise"]));
      assert.match(summary, /the same/);
    }
  });

  test("tells what appeared and what went, and shares out what is rare", async () => {
    const a = trainingJob({ plant: () => ({ kernelUs: { dropout: 500 } }) });
    const b = trainingJob({ plant: ({ step }) => step === 5 && { stall: ["save", 40_000] } });
    const { kernels, ops } = await compare(a, b);
    assert.deepEqual([kernels[0].name, kernels[0].status, kernels[0].b], ["dropout", "gone", null]);
    assert.deepEqual([ops[0].name, ops[0].status, ops[0].a], ["save (host)", "appeared", null]);
    assertNear(ops[0].b, 40 / 20);
  });

  test("names match despite generated suffixes, and stay apart where they are stable", async () => {
    const numbered = (first) => (name) =>
      ({ gemm_small: `fusion.${first}`, gemm_large: `fusion.${first + 1}` })[name] ??
      `${name}_${first}`;
    const a = trainingJob({ kernelName: numbered(3) });
    const renumbered = await compare(a, trainingJob({ ...regressed, kernelName: numbered(40) }));
    const { softmax, fusion, layer_norm } = statusesOf(renumbered.kernels);
    assert.deepEqual([softmax, fusion, layer_norm], ["changed", "noise", "noise"]);
    const stable = await compare(a, trainingJob({ ...regressed, kernelName: numbered(3) }));
    assert.equal(stable.kernels[0].name, "softmax_3");
    assert.equal(statusesOf(stable.kernels)["fusion.4"], "noise");
  });

  test("figures are for one host, so runs on more hosts compare", async () => {
    const { kernels } = await compare(trainingJob(), trainingJob({ ...regressed, hosts: 4 }));
    assertNear(kernels[0].b, 3, "softmax", { share: 0.02 });
  });

  test("compares peak memory", async () => {
    const args = (Bytes) => ({ Bytes, Addr: 1, "Total Allocated": Bytes, "Device Type": 0 });
    const run = (bytes) => jsonTrace([["[memory]", 1, undefined, { ph: "i", args: args(bytes) }]]);
    const { memory } = await compare(run(1000), run(1500));
    assert.deepEqual(
      memory.map((m) => [m.name, m.delta, m.percent]),
      [["CPU", 500, 50]],
    );
  });

  test("a run is the same as itself", async () => {
    const path = fixture("recorded/jax-mlp-train");
    const { time, ops } = await compare(path, path);
    assert.equal(time.delta, 0);
    assert.ok(
      ops.length > 10 && ops.every(({ delta, status }) => delta === 0 && status === "noise"),
    );
  });

  test(
    "one model on two GPUs shares its ops but not its kernels",
    needsSharedProfiles,
    async () => {
      const path = (gpu) => sharedProfile(`public/kineto-${gpu}-2025-bert-small.json.gz`);
      const { ops, kernels } = await compare(path("h100"), path("mi300x"));
      const addmm = ops.find(({ name }) => name === "aten::addmm");
      assert.ok(addmm.a > 0 && addmm.b > 0);
      assert.equal(kernels.find(({ name }) => name.startsWith("Cijk")).status, "appeared");
    },
  );
});

describe("tracelane diff", () => {
  const folder = tempDir();
  const save = (name, data) => {
    writeFileSync(join(folder, name), data);
    return join(folder, name);
  };
  const base = save("base.json", trainingJob()[0].data);
  const again = save("again.json", trainingJob({ seed: 9 })[0].data);
  const slower = save("slower.json", trainingJob(regressed)[0].data);

  test("the gate fails a regression, and passes a like run and a faster one", async () => {
    const failed = await runCli(["diff", base, slower, "--fail-above", "5"]);
    assert.equal(failed.status, 1);
    assert.match(failed.stderr, /Gate failed: the time from step to step changed by \+\d/);
    assert.match(failed.stdout, /changed +softmax/);
    for (const [a, b, limit] of [
      [base, again, "2%"],
      [slower, base, "0"],
      [base, slower, "15"],
    ]) {
      assert.equal((await runCli(["diff", a, b, "--fail-above", limit])).status, 0);
    }
  });

  test("without steps it compares busy time, and says so", async () => {
    const busy = (us) =>
      save(
        `${us}.json`,
        jsonTrace([
          ["a", 0, us],
          ["b", 5000, 1000],
        ]),
      );
    const { status, stdout, stderr } = await runCli([
      "diff",
      busy(1000),
      busy(2000),
      "--fail-above",
      "49",
    ]);
    assert.equal(status, 1);
    assert.match(stdout, /no steps, so busy time is compared/);
    assert.match(stderr, /busy time.*\+50\.00%/);
  });

  test("a run with nothing to compare does not pass the gate", async () => {
    const empty = save("instant.json", jsonTrace([["a", 0, 0]]));
    assert.equal((await runCli(["diff", base, empty, "--fail-above", "5"])).status, 1);
  });

  test("JSON, CSV and Markdown keep a name as text", async () => {
    const name = '=HYPERLINK("x")|<b>`a`';
    const kernelName = (kernel) => (kernel === "softmax" ? name : kernel);
    const a = save("a.json", trainingJob({ kernelName })[0].data);
    const b = save("b.json", trainingJob({ ...regressed, kernelName })[0].data);
    assert.equal((await cliJson(["diff", a, b, "--json"])).kernels[0].name, name);
    const csv = (await runCli(["diff", a, b, "--csv"])).stdout;
    assert.match(csv, /^section,name,a,b,delta,percent,spread,status,unit,basis\n/);
    assert.ok(csv.includes(`\nkernel,"'=HYPERLINK(""x"")|<b>\`a\`",`));
    const markdown = (await runCli(["diff", a, b, "--markdown"])).stdout;
    assert.ok(markdown.includes('| changed | =HYPERLINK("x")\\|&#60;b&#62;\\`a\\` |'));
  });

  test("a wrong call exits with 2", async () => {
    for (const args of [
      [base],
      [base, base, "--fail-above", "soon"],
      [base, base, "--csv", "--json"],
    ]) {
      assert.equal((await runCli(["diff", ...args])).status, 2);
    }
  });
});
