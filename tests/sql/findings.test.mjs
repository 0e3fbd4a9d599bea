/** Every finding's query gives the finding's figures. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { CAUSES } from "../../bench/simulate/causes.mjs";
import { simulateJob } from "../../bench/simulate/job.mjs";
import { assertNear, using } from "../analysis/support/tables.mjs";
import { training } from "../memory/support/snapshots.mjs";
import { fixture, needsSharedProfiles, root, sharedProfile } from "../support/profiles.mjs";
import { plantedJobs } from "./planted-jobs.mjs";

/** The codes whose queries have run. */
const checked = new Set();

async function assertReproduces(trace, { code, figures, query }) {
  assert.match(query, /^[ -~\n]+$/);
  const { columns, rows } = await trace.sql(query);
  assert.equal(rows.length, 1, query);
  const cells = columns.map(({ id }) => rows[0][id]);
  if (figures.length === 0) assert.deepEqual(cells, [0], query);
  else assert.equal(cells.length, figures.length, query);
  figures.forEach(({ label, value, unit }, i) => {
    const what = `${code}, ${label}, by\n${query}\n`;
    if (typeof value === "string")
      return assert.deepEqual(cells[i].split(", ").sort(), value.split(", ").sort(), what);
    assertNear(cells[i], value, what, { share: 1e-6, slack: 1e-6 });
    if (unit) assert.equal(columns[i].unit, unit, what);
  });
  checked.add(code);
}

function checkFindings(source) {
  return using(source, async (trace) => {
    const { findings } = await trace.explain();
    for (const finding of findings) await assertReproduces(trace, finding);
    return findings;
  });
}

describe("the project's own profiles", () => {
  for (const folder of ["recorded", "planted", "misread"]) {
    test(folder, async () => {
      for (const name of readdirSync(fixture(folder))) await checkFindings(fixture(folder, name));
    });
  }

  Object.keys(CAUSES).forEach((cause, index) => {
    test(cause, async () => {
      for (const seed of [700 + index, 800 + index])
        await checkFindings(simulateJob(seed, cause).sources);
    });
  });

  test("memory snapshots", async () => {
    const findings = await checkFindings(
      training("--steps 9 --leaking-steps 9 --fail-mib 20").path,
    );
    assert.deepEqual(
      findings.map(({ code }) => code),
      ["out-of-memory", "memory-growth", "peak-memory"],
    );
  });

  for (const [title, [code, source]] of Object.entries(plantedJobs)) {
    test(title, async () => {
      const codes = (await checkFindings(source)).map((finding) => finding.code);
      assert.ok(codes.includes(code), `${code} is not among ${codes}`);
    });
  }

  test("after a host has moved", () =>
    using(simulateJob(1, "rank stalls once").sources, async (trace) => {
      const [before] = (await trace.explain()).findings;
      await assertReproduces(trace, before);
      await trace.align({ method: "manual", host: 1, offsetMs: 3 });
      for (const finding of (await trace.explain()).findings)
        await assertReproduces(trace, finding);
    }));

  test("they have every code that the manual lists", () => {
    const codes = ["analysis", "owners"].flatMap((page) => {
      const text = readFileSync(`${root}/docs/${page}.md`, "utf8");
      const tables = [...text.matchAll(/^\| Code .*\n((?:\|.*\n)+)/gm)].map(([, rows]) => rows);
      const firstCells = tables.join("").match(/^\|[^|]*/gm) ?? [];
      return firstCells.join().match(/(?<=`)[\w-]+(?=`)/g) ?? [];
    });
    assert.ok(codes.length > 25, codes.join());
    assert.deepEqual(
      codes.filter((code) => !checked.has(code)),
      [],
    );
  });
});

for (const folder of ["public", "workloads", "planted"]) {
  test(`other people's profiles: ${folder}`, needsSharedProfiles, async () => {
    const isOther = /^(licenses|expected)$|\.(md|pickle|hlo_proto\.pb)$|damaged/;
    for (const name of readdirSync(sharedProfile(folder))) {
      if (!isOther.test(name)) await checkFindings(sharedProfile(folder, name));
    }
  });
}
