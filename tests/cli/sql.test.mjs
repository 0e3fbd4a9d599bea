/** `sql`, `event`, and the flags that narrow `search` and `top`. */

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { torchLikeTrace } from "../export/sample.mjs";
import { HOSTILE_NAME, plantedJobs } from "../sql/planted-jobs.mjs";
import { cliJson, runCli } from "../support/cli.mjs";
import { fixture } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { chromeTrace, slice } from "../support/traces.mjs";

function saved(bytes) {
  const path = join(tempDir(), "rank0.json");
  writeFileSync(path, bytes);
  return path;
}

const torch = saved(torchLikeTrace());
const sql = (query, ...flags) => cliJson(["sql", query, torch, "--json", ...flags]);

describe("sql", { concurrency: 2 }, () => {
  const TOTALS = "SELECT name, sum(duration_ms) AS total_ms FROM events GROUP BY name";

  test("prints text, JSON and CSV, sorted and limited", async () => {
    const flags = ["--sort", "total_ms", "--limit", "1"];
    assert.deepEqual(await sql(TOTALS, ...flags), [{ name: "fetch", total_ms: 4.5 }]);
    const csv = await runCli(["sql", TOTALS, torch, "--csv", ...flags]);
    assert.equal(csv.stdout, "name,total_ms\nfetch,4.5\n");
    const text = await runCli(["sql", TOTALS, torch, ...flags]);
    assert.match(text.stdout, /^name +total_ms\nfetch +4\.500 ms\n… more than 1 row /);
    assert.deepEqual(await sql("SELECT 1 WHERE 0"), []);
  });

  test("takes parameters, a step, and the query from standard input", async () => {
    const input =
      "-- why\r\nSELECT count(*) AS n, :code AS code FROM events WHERE duration_ms > :ms AND name = :name";
    const flags = [
      "--param",
      "ms=0.1",
      "--param",
      "name=gemm",
      "--param",
      "code=007",
      "--step",
      "2",
    ];
    assert.deepEqual(await cliJson(["sql", "-", torch, "--json", ...flags], { input }), [
      { n: 1, code: "007" },
    ]);
  });

  test("marks a fault, and exits with 2", async () => {
    const { status, stdout, stderr } = await runCli(["sql", "SELECT 1\nFROM\tevnts e", torch]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, /^FROM evnts e\n {5}\^\ntracelane: Line 2, column 6: no such table/m);
  });

  test("a name cannot steer the terminal, in sql or in event", async () => {
    const path = saved(chromeTrace([slice("\x1b[2J\x9b", 0, 1, { args: { "\x07": "\x1b" } })]));
    for (const call of [
      ["sql", "SELECT * FROM events"],
      ["event", "0"],
    ]) {
      for (const form of [[], ["--json"]]) {
        const { stdout } = await runCli([...call, path, ...form]);
        assert.match(stdout, /\\u001b\[2J/);
        assert.doesNotMatch(stdout.replaceAll("\n", ""), /\p{Cc}/u);
      }
    }
  });
});

describe("event", { concurrency: 2 }, () => {
  const idOf = async (name) =>
    String((await sql(`SELECT id FROM events WHERE name = '${name}' AND step_number = 1`))[0].id);

  test("gives arguments, ancestors, step and links", async () => {
    const event = await cliJson(["event", await idOf("cudaLaunchKernel"), torch, "--json"]);
    assert.deepEqual(event.args, { correlation: 1 });
    assert.deepEqual(
      event.ancestors.map(({ name }) => name),
      ["ProfilerStep#1", "aten::mm"],
    );
    assert.equal(event.step.number, 1);
    assert.deepEqual(
      event.flows.map(({ kind, event }) => [kind, event.name]),
      [["launch", "gemm"]],
    );
  });

  test("says where a kernel comes from", async () => {
    const { stdout } = await runCli(["event", await idOf("gemm"), torch]);
    assert.match(stdout, /^Event \d+: gemm\n/);
    assert.match(stdout, /Step +ProfilerStep#1/);
    assert.match(stdout, /Op +aten::mm/);
    assert.match(stdout, /launch from \d+ +30\.00 µs +cudaLaunchKernel/);
  });

  test("refuses an unknown id", async () => {
    const { status, stderr } = await runCli(["event", "99999", torch]);
    assert.equal(status, 2);
    assert.match(stderr, /There is no event 99999/);
  });
});

describe("narrowing", { concurrency: 2 }, () => {
  const jax = fixture("recorded/jax-two-hosts");
  const cases = [
    [torch, ["--device"], "category = 'kernel'"],
    [torch, ["--category", "cpu_op", "--category", "net"], "category IN ('cpu_op', 'net')"],
    [
      torch,
      ["--device", "--step", "1", "--min-duration-ms", "0.4"],
      "name = 'gemm' AND step_number = 1",
    ],
    [jax, ["--step", "train 102"], "step = 'train 102'"],
    [
      jax,
      ["--min-duration-ms", "0.01", "--max-duration-ms", "0.2"],
      "duration_ms BETWEEN 0.01 AND 0.2",
    ],
  ];
  for (const [path, flags, condition] of cases) {
    test(`top and search with ${flags.join(" ")} agree with SQL`, async () => {
      const query = `SELECT name, count(*) AS count, round(sum(self_ms), 6) AS self,
        percentile_disc(duration_ms, 0.9) AS p90 FROM events WHERE ${condition} GROUP BY name`;
      const expected = await cliJson(["sql", query, path, "--json"]);
      const top = await cliJson(["top", path, "--json", ...flags]);
      assert.ok(top.length > 0 && top.length === expected.length);
      for (const { name, count, selfMs, p90Ms } of top) {
        const row = expected.find((each) => each.name === name);
        assert.deepEqual([count, p90Ms], [row.count, row.p90], name);
        assert.ok(Math.abs(selfMs - row.self) < 1e-6, name);
      }
      const { total } = await cliJson(["search", "", path, "--json", ...flags]);
      assert.equal(
        total,
        expected.reduce((sum, { count }) => sum + count, 0),
      );
    });
  }

  test("what the profile lacks is refused, with what it has", async () => {
    const refusals = [
      [[torch, "--category", "kernels"], /no category "kernels".*"kernel"/],
      [[torch, "--step", "7"], /no step "7"/],
      [[jax, "--device"], /no work on a GPU/],
    ];
    for (const [call, message] of refusals) {
      const { status, stderr } = await runCli(["top", ...call]);
      assert.equal(status, 2);
      assert.match(stderr, message);
    }
  });
});

describe("explain --markdown", () => {
  const [, [{ data }]] = plantedJobs["a name with quotes and markup"];
  const path = saved(data);

  test("holds each finding's query, and a name stays text around it", async () => {
    const { stdout } = await runCli(["explain", path, "--markdown"]);
    const { findings } = await cliJson(["explain", path, "--json"]);
    assert.ok(findings[0].summary.includes(HOSTILE_NAME));
    const block = /^(`{3,})sql\n(.*?)\n\1$/gms;
    const blocks = [...stdout.matchAll(block)];
    assert.deepEqual(
      blocks.map(([, , query]) => query),
      findings.map(({ query }) => query),
    );
    assert.equal(blocks[0][1], "````");
    const prose = stdout.replace(block, "").replace(/^### .*/gm, "");
    assert.match(prose, /^\| compute \| [\d.]+ ms \| [\d.]+% \|$/m);
    assert.match(prose, /DROP TABLE/);
    assert.doesNotMatch(prose, /[<@]|(?<!\\)[`[]|http:/);
    const [row] = await cliJson(["sql", "-", path, "--json"], { input: blocks[0][2] });
    assert.equal(row.event_ms, 20);
  });

  test("does not go with --json", async () => {
    assert.equal((await runCli(["explain", path, "--markdown", "--json"])).status, 2);
  });
});
