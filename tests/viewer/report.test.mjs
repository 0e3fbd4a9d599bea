/** A report opens from disk with no network, and holds what it says. */

import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { runFolder } from "../scale/support/answers.mjs";
import { cliJson, runCli } from "../support/cli.mjs";
import { fixture } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { sample, slice, writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();

async function writeReport(...args) {
  const path = join(tempDir(), "report.html");
  const { status, stderr } = await runCli(["report", ...args, "-o", path]);
  assert.equal(status, 0, stderr);
  return { path, stderr };
}

const openReport = (t, path, options) =>
  site.visit(t, pathToFileURL(path).href, { offline: true, ...options });

async function exportReport(viewer, choices = {}) {
  const { page } = viewer;
  await viewer.button("Export").click();
  await page.getByLabel("Format").selectOption({ index: 4 });
  for (const [name, index] of Object.entries(choices))
    await page.locator(`select[name=${name}]`).selectOption({ index });
  const said = await page.getByRole("dialog").getByRole("status").innerText();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    viewer.button("Download").click(),
  ]);
  const path = join(tempDir(), download.suggestedFilename());
  await download.saveAs(path);
  return { path, said };
}

test("its findings can be read without scripts", async (t) => {
  const profile = sample("jax-mlp-train");
  const { summary, findings } = await cliJson(["explain", profile, "--json"]);
  const { page } = await openReport(t, (await writeReport(profile)).path, {
    javaScriptEnabled: false,
  });
  const text = await page.locator("main").innerText();
  assert.ok(findings.length > 0);
  for (const sentence of [summary, ...findings.flatMap((each) => [each.summary, each.advice])])
    assert.ok(text.includes(sentence), sentence);
});

for (const [name, source] of Object.entries({
  "two XSpaces": fixture("recorded/jax-two-hosts"),
  "a job's ranks": runFolder(2).folder,
  "a lone host": fixture("planted/torch-drift/drift.json.gz"),
})) {
  test(`the viewer in a report of ${name} has the same hosts and verdict, and SQL`, async (t) => {
    const viewer = await openReport(t, (await writeReport(source)).path);
    await viewer.drawn();
    const seen = await viewer.element.evaluate(async ({ trace }) => ({
      hosts: trace.info.hosts.map(({ name, rank, offsetMs }) => [name, rank, offsetMs]),
      summary: (await trace.explain()).summary,
      rows: (await trace.sql("SELECT 7 AS n")).rows,
    }));
    const { hosts } = await cliJson(["info", source, "--json"]);
    assert.deepEqual(seen, {
      hosts: hosts.map(({ name, rank, offsetMs }) => [name, rank, offsetMs]),
      summary: (await cliJson(["explain", source, "--json"])).summary,
      rows: [{ n: 7 }],
    });
  });
}

test("Export keeps the view and marks in a cut, says its size first, and works in a report too", async (t) => {
  const viewer = await site.open(t, sample("jax-mlp-train"));
  const event = await viewer.clickLabel("checkpoint");
  await viewer.page.keyboard.press("m");
  await viewer.show(event.startMs - 5, event.startMs + 70);
  const first = await exportReport(viewer, { range: 1 });
  assert.match(first.said, /The viewer sees only the cut.*\d+ of 3355 events.*1 mark/s);
  const [, mebibytes] = /It takes ([\d.]+) MiB/.exec(first.said);
  assert.ok(Math.abs(statSync(first.path).size / 2 ** 20 - mebibytes) < 0.06);

  let { path } = first;
  for (let generation = 0; generation < 2; generation++) {
    const report = await openReport(t, path);
    const { startMs, durationPs } = await report.selected("checkpoint");
    const { range, marks } = await report.get("state");
    assert.equal(durationPs, event.durationPs);
    assert.ok(Math.abs(startMs - marks[0].startMs) < 1e-6 && startMs < event.startMs);
    assert.ok(Math.abs(startMs - range.startMs - 5) < 1e-6);
    if (generation === 0) ({ path } = await exportReport(report));
  }
});

test("text from a profile, and a title, stay text", async (t) => {
  const markup = '</script></title><!--report--><img src=x onerror="document.title=1"> $& &amp;';
  const events = Array.from({ length: 10 }, (_, i) => {
    const [start, duration] = [i * 1000 + (i > 5 ? 90_000 : 0), i === 5 ? 91_000 : 1000];
    return [
      slice(`ProfilerStep#${i}`, start, duration, { cat: "user_annotation" }),
      slice(markup, start, duration - 10, { cat: "cpu_op" }),
    ];
  });
  const { path } = await writeReport(writeProfile("<b>.json", events.flat()), "--title", markup);
  const viewer = await openReport(t, path);
  await viewer.drawn();
  assert.equal(await viewer.page.title(), markup);
  assert.ok((await viewer.page.locator("main ol").innerText()).includes("<img src=x"));
  assert.equal(await viewer.page.locator("main img, main b").count(), 0);
  await eventually(() =>
    viewer.element.evaluate(({ trace }) => trace.info.hosts[0].name === "<b>"),
  );
});

test("a dry run writes nothing, and neither an input nor an empty cut is taken", async () => {
  const profile = writeProfile("trace.json", [slice("op", 0, 10)]);
  const [before, output] = [readFileSync(profile), join(tempDir(), "r.html")];
  const dry = await runCli(["report", profile, "-o", output, "--dry-run"]);
  assert.match(dry.stderr, /The report takes [\d.]+ MiB, and holds:.*All of 1 event/s);
  assert.match((await runCli(["report", profile, "-o", profile])).stderr, /one of the inputs/);
  assert.match(
    (await runCli(["report", profile, "-o", output, "--start-ms", "5"])).stderr,
    /no events/,
  );
  assert.deepEqual([existsSync(output), readFileSync(profile)], [false, before]);
});
