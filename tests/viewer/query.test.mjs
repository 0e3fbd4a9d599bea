/** The Query page, as a user meets it. */

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { torchLikeTrace } from "../export/sample.mjs";
import { fixture } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const folder = tempDir();
const profile = join(folder, "torch.json");
writeFileSync(profile, torchLikeTrace());
const site = useSite({ "/profiles/": folder });

const GEMMS = "SELECT name, duration_ms, id FROM events WHERE name = 'gemm'";
const editorOf = (viewer) => viewer.element.getByRole("textbox", { name: "Query" });

async function ask(viewer, query) {
  await viewer.goTo("Query");
  // `fill` selects behind the editor's back, and can type before the editor has noticed.
  await editorOf(viewer).press("Control+a");
  await viewer.page.keyboard.insertText(query);
  await viewer.page.keyboard.press("Control+Enter");
}

test("SQLite and the editor load on first use", async (t) => {
  const viewer = await site.open(t, profile);
  const fetched = () =>
    viewer.page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .map(({ name }) => name)
        .join(),
    );
  assert.doesNotMatch(await fetched(), /tracelane-sql|query-page/);
  await ask(viewer, GEMMS);
  await viewer.rows("Result");
  assert.match(await fetched(), /query-page.*tracelane-sql\.wasm/);
});

test("a row leads to its event, and the result is still there afterwards", async (t) => {
  const viewer = await site.open(t, profile);
  await ask(viewer, GEMMS);
  const rows = await viewer.rows("Result");
  assert.deepEqual(
    rows.map((row) => row.slice(0, 2)),
    Array(3).fill(["gemm", "400 µs"]),
  );
  await viewer.button("gemm").nth(1).click();
  assert.equal((await viewer.selected("gemm")).id, Number(rows[1][2]));
  await viewer.page.goBack();
  assert.deepEqual(await viewer.rows("Result"), rows);
  const { name, bytes } = await viewer.download(viewer.button("Download the result as CSV"));
  assert.equal(name, "torch-query.csv");
  assert.match(bytes.toString(), /^name,duration_ms,id\n(gemm,0.4,\d+\n){3}$/);
});

test("a finding opens as the query of its figures", async (t) => {
  const viewer = await site.open(t, fixture("recorded/jax-mlp-train/host0.xplane.pb"));
  await viewer.goTo("Overview");
  await viewer.element.getByRole("button", { name: "Open as a query" }).first().click();
  assert.equal((await viewer.rows("Result")).length, 1);
  assert.match(
    await editorOf(viewer).textContent(),
    /input_ms.*FROM step_kinds WHERE kind = 'train'/,
  );
});

test("tables and columns complete, and keys stay in the editor", async (t) => {
  const viewer = await site.open(t, profile);
  await viewer.goTo("Query");
  await viewer.element.getByText("step_kinds").waitFor();
  await editorOf(viewer).click();
  for (const [typed, offered] of [
    ["SELECT period_", /^period_ms/],
    [" FROM step_k", /^step_kinds/],
  ]) {
    await viewer.page.keyboard.type(typed);
    await viewer.element.getByRole("option", { name: offered }).click();
  }
  await viewer.page.keyboard.type(" -- why?");
  assert.equal(await editorOf(viewer).textContent(), "SELECT period_ms FROM step_kinds -- why?");
  assert.equal(await viewer.element.getByRole("dialog").count(), 0);
});

test("an error is marked at its place", async (t) => {
  const viewer = await site.open(t, profile);
  await ask(viewer, "SELECT 'é',\n  nmae FROM events");
  await viewer.element
    .getByRole("alert")
    .getByText(/Line 2, column 3: no such column/)
    .waitFor();
  assert.equal(await viewer.element.locator(".fault").textContent(), "nmae");
});

test("a link holds the query, which waits to be run", async (t) => {
  const first = await site.visit(t, "tools/tracelane/#url=/profiles/torch.json");
  await first.drawn();
  await ask(first, GEMMS);
  await first.rows("Result");
  const second = await site.visit(t, await first.link());
  await second.element.getByText("This query has not run yet").waitFor();
  assert.equal(await editorOf(second).textContent(), GEMMS);
  await second.element.getByText("step_kinds").waitFor();
  const fetched = await second.page.evaluate(() => JSON.stringify(performance.getEntries()));
  assert.doesNotMatch(fetched, /tracelane-sql/);
  await second.button("Run").click();
  assert.equal((await second.rows("Result")).length, 3);
});

test("the timeline works during an endless query, which can then be cancelled", async (t) => {
  const viewer = await site.open(t, profile);
  await ask(viewer, "SELECT 1");
  await viewer.rows("Result");
  await ask(
    viewer,
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n",
  );
  await viewer.button("Cancel").waitFor();
  await viewer.goTo("Timeline");
  await viewer.show(1, 1.5);
  await viewer.clickLabel("gemm");
  await viewer.goTo("Query");
  await viewer.button("Cancel").click();
  await viewer.element.getByText("The query was cancelled").waitFor();
});

test("a result becomes a pinned track, and unpinning removes it", async (t) => {
  const viewer = await site.open(t, profile);
  await ask(
    viewer,
    "-- Tails\nSELECT 'tail' AS name, end_ms AS start_ms, 0.3 AS duration_ms, step FROM events WHERE name = 'gemm'",
  );
  await viewer.button("Show as a track").click();
  const event = await viewer.clickLabel("tail", 1);
  assert.deepEqual(
    [event.startMs, event.durationMs, event.args.step],
    [1.46, 0.3, "ProfilerStep#1"],
  );
  await viewer.element.getByRole("button", { name: /pin.*Tails/i }).click();
  await eventually(async () => !(await viewer.texts()).includes("tail"));
});

test("a selected range opens as a query of the events that it counts", async (t) => {
  const viewer = await site.open(t, profile);
  await viewer.element.evaluate((element) =>
    element.restore({ selectedRange: { startMs: 1.2, endMs: 1.42 } }),
  );
  const counted = (await viewer.rows("Statistics")).flatMap(([name, count]) =>
    Array(Number(count)).fill(name),
  );
  await viewer.button("Open as a query").click();
  assert.deepEqual((await viewer.rows("Result")).map(([name]) => name).sort(), counted.sort());
});

test("examples run, and the history outlives a reload", async (t) => {
  const viewer = await site.visit(t, "tools/tracelane/#url=/profiles/torch.json&page=query");
  await viewer.button("Which names take the most time of their own?").click();
  assert.equal((await viewer.rows("Result"))[0][0], "fetch");
  await ask(viewer, "SELECT '<img src=x>' AS text");
  await viewer.element.getByRole("cell", { name: "<img src=x>" }).waitFor();
  await viewer.page.reload();
  const history = viewer.element.getByRole("list", { name: "History" }).getByRole("button");
  await history.nth(1).click();
  assert.equal((await viewer.rows("Result"))[0][0], "fetch");
  await viewer.button("Clear the history").click();
  await eventually(async () => (await history.count()) === 0);
});
