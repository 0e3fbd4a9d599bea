/** Files that the page reads in place, or must copy first. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { simulateJob } from "../../bench/simulate/job.mjs";
import { writeNsightExport } from "../../bench/simulate/nsight-export.mjs";
import { saved } from "../formats/support/reading.mjs";
import { tempDir } from "../support/temp.mjs";
import { useSite } from "./support/viewer-page.mjs";

const site = useSite();

test("an Nsight export opens with its verdict, plain or gzipped", async (t) => {
  const path = join(tempDir(), "report.sqlite");
  const { ranks } = simulateJob(41, "slow loader");
  writeNsightExport(path, ranks);
  for (const file of [path, saved("report.sqlite.gz", gzipSync(readFileSync(path)))]) {
    const viewer = await site.open(t, file);
    const found = await viewer.element.evaluate(async ({ trace }) => [
      trace.info.events,
      (await trace.explain()).findings[0].code,
    ]);
    assert.deepEqual(found, [ranks.flat().filter(({ ph }) => ph === "X").length, "input-bound"]);
  }
});
