/** The Programs and Memory pages. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { chainProgram } from "../../bench/simulate/hlo-program.mjs";
import { training } from "../memory/support/snapshots.mjs";
import { fixture } from "../support/profiles.mjs";
import { writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();
const MLP = fixture("recorded/jax-mlp-train/host0.xplane.pb");

test("from a table's row to its instruction, to the timeline, and back", async (t) => {
  const viewer = await site.open(t, MLP);
  const { page } = viewer;
  await viewer.openTool("xla_ops");
  const [[name]] = await viewer.rows("XLA ops");
  await viewer.button("HLO").first().click();
  await page.locator(".program-lines [aria-current=true]", { hasText: `%${name} =` }).waitFor();
  await page.locator(".graph .node[aria-current=true]", { hasText: name }).waitFor();
  await viewer.button("Show on the timeline").click();
  await viewer.selected(name);
  await page.locator(".owner").getByRole("button", { name, exact: true }).click();
  await page.getByRole("heading", { name }).waitFor();
});

test("a large program is searched and walked with few elements, and its text stays text", async (t) => {
  const viewer = await site.visit(t);
  const { page } = viewer;
  await viewer.pick(
    writeProfile("chain.hlo_proto.pb", Buffer.from(chainProgram(100_000, "<img src=x>"))),
  );
  await page.locator(".line[aria-current=true]", { hasText: "ROOT %fusion.25000" }).waitFor();
  assert.ok((await page.locator(".line").count()) <= 300);
  await page.getByLabel("Search the program").fill("x>_777/");
  await page.getByText("1 line", { exact: true }).waitFor();
  await page.locator(".line", { hasText: "%fusion.777 =" }).click();
  await viewer.button("Open fusion.777").click();
  await viewer.button("square.777").click();
  await page.getByRole("heading", { name: "square.777" }).waitFor();
  assert.equal(await page.locator("tracelane-programs-page img").count(), 0);
  assert.match(await viewer.link(), /programs\.open=fusion\.777/);
});

test("a snapshot opens on its peak, and any moment can be picked", async (t) => {
  const viewer = await site.visit(t);
  const { page } = viewer;
  await viewer.pick(training("--fail-mib 20").path);
  await page.locator(".figures", { hasText: /In use at the peak\s*118 MiB/ }).waitFor();
  await page.getByText("20 MiB did not fit").waitFor();
  assert.deepEqual((await viewer.rows("Memory by owner"))[0].slice(0, 4), [
    "activation",
    "64 MiB",
    "4",
    "aten::mm",
  ]);

  const chart = page.locator("tracelane-memory-chart canvas");
  const ticks = async () => (await viewer.texts(chart)).join();
  const whole = await eventually(ticks);
  const { x, y, width, height } = await chart.boundingBox();
  await page.mouse.move(x + width / 2, y + height - 24);
  await page.locator(".tooltip", { hasText: "4 MiB · parameter" }).waitFor();
  await viewer.clickShare(chart, 0.06, 0.5);
  await viewer.button("Go to the peak").waitFor();
  await eventually(async () => (await viewer.rows("Memory by owner")).length === 1);
  await page.keyboard.press("w");
  await eventually(async () => (await ticks()) !== whole);

  await viewer.button("Go to the peak").click();
  await viewer.button("By stack").click();
  const flame = page.locator("tracelane-flame-graph canvas");
  await eventually(async () => /model\.py:12:forward · 64 MiB/.test(await viewer.texts(flame)));
});

test("a program's plan is on the same page, and leads to its instructions", async (t) => {
  const viewer = await site.open(t, MLP);
  await viewer.goTo("Memory");
  await viewer.page
    .locator(".figures", { hasText: /6\.105 MiB[^]*Padding[^]*At moment 16/ })
    .waitFor();
  await viewer.button("HLO").first().click();
  await viewer.page.locator(".graph .node[aria-current=true]").waitFor();
});
