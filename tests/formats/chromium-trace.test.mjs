/** A trace that Chromium records, beside what Perfetto's trace processor finds in it. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { perfetto } from "../../bench/harness/race.mjs";
import { using } from "../analysis/support/tables.mjs";
import { launchChromium } from "../support/chromium.mjs";
import { saved } from "./support/reading.mjs";

const CATEGORIES = [
  "toplevel",
  "toplevel.flow",
  "blink",
  "blink.user_timing",
  "v8",
  "cc",
  "loading",
];

async function record() {
  const browser = await launchChromium();
  try {
    const session = await browser.newBrowserCDPSession();
    await session.send("Tracing.start", {
      transferMode: "ReturnAsStream",
      streamFormat: "proto",
      traceConfig: { includedCategories: CATEGORIES, excludedCategories: ["*"] },
    });
    const page = await browser.newPage();
    await page.setContent("<p>Some text</p>");
    await page.evaluate(async () => {
      for (let frame = 0; frame < 5; frame++) await new Promise(globalThis.requestAnimationFrame);
      performance.measure("five frames");
    });
    const complete = new Promise((resolve) => session.once("Tracing.tracingComplete", resolve));
    await session.send("Tracing.end");
    const { stream: handle } = await complete;
    const parts = [];
    for (let part; !part?.eof; parts.push(Buffer.from(part.data, "base64")))
      part = await session.send("IO.read", { handle });
    return saved("chromium.pftrace", Buffer.concat(parts));
  } finally {
    await browser.close();
  }
}

test("every slice has the name, start and duration that Perfetto gives it", async () => {
  const path = await record();
  const [program, ...args] = perfetto({ path }, "slices").command;
  const output = execFileSync(program, args, {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: "pipe",
  });
  const theirs = JSON.parse(output.trim().split("\n").at(-1)).list;
  assert.ok(theirs.length > 1000);

  const { rows } = await using(path, (trace) =>
    trace.sql(`
      WITH slices AS (SELECT events.* FROM events JOIN tracks ON tracks.id = track_id WHERE kind IN ('slices', 'async'))
      SELECT name, round((start_ms - (SELECT min(start_ms) FROM slices)) * 1e6) AS at, round(duration_ms * 1e6) AS took
      FROM slices`),
  );
  // Perfetto gives an unfinished slice no duration.
  const unfinished = new Set(
    theirs.filter(([, , took]) => took < 0).map(([name, at]) => `${name}|${at}`),
  );
  const listOf = (slices) =>
    slices
      .map(
        ([name, at, took]) => `${name}|${at}${unfinished.has(`${name}|${at}`) ? "" : `|${took}`}`,
      )
      .sort();
  assert.deepEqual(listOf(rows.map(Object.values)), listOf(theirs));
});
