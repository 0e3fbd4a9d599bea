/** Modules, lines and peaks, on the Tools, Overview and Compare pages and in the drawer. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { MI300X } from "../owners/support/recorder.mjs";
import { transformer } from "../owners/support/transformer.mjs";
import { writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();
const profile = writeProfile("h100.json", Buffer.from(transformer()));

/** Waits until the first two cells of each row are these. */
async function expectRows(viewer, table, expected) {
  const read = async () => (await viewer.rows(table)).map((row) => row.slice(0, 2).join(" "));
  const text = expected.join();
  await eventually(async () => (await read()).join().replace(/\s+/g, " ") === text, text);
}

test("the module tree folds layers, opens them, and leads to a kernel's owners", async (t) => {
  const viewer = await site.open(t, profile);
  await viewer.openTool("module_tree");
  await viewer.element.getByLabel("Time of").selectOption("Per step: step");
  await expectRows(viewer, "Module tree", [
    "Layer ×2 600 µs",
    "Linear ×2 400 µs",
    "Attention ×2 200 µs",
    "(no module) 0",
  ]);
  await viewer.button("Each of the 2 of Layer").click();
  await viewer.button("Layer_1").click();
  await viewer.button("Attention_1").click();
  await viewer.selected("flash_fwd_kernel");
  const details = viewer.element.getByRole("group", { name: "Details of the event" });
  await details.getByText("Layer_1 › Attention_1").waitFor();
  for (const text of ["attention", "aten::_flash_attention_forward", "model.py(9): forward"])
    assert.equal(await details.getByText(text, { exact: true }).count(), 1, text);
});

test("modules and lines have flame graphs", async (t) => {
  const viewer = await site.open(t, profile);
  const canvas = viewer.element.getByRole("application", { name: /^Flame graph/ });
  for (const [table, label] of [
    ["module_tree", "Linear ×2 · 1.6 ms"],
    ["source_tree", "model.py(9): forward · 2.4 ms"],
  ]) {
    await viewer.openTool(table);
    await viewer.button("Flame graph of device time").click();
    await viewer.find(label, 0, canvas);
  }
});

test("the user's peak changes the utilisation, on the Overview too", async (t) => {
  const viewer = await site.open(t, profile);
  await viewer.openTool("utilisation");
  const [before] = await viewer.rows("Utilisation");
  await viewer.element.getByText("Rate against other peaks").click();
  await viewer.element.getByLabel("TFLOP/s").fill("200");
  await viewer.button("Apply").click();
  const percent = await eventually(async () => {
    const [after] = await viewer.rows("Utilisation");
    return after.find((cell, i) => cell !== before[i]);
  });
  assert.match(percent, /^5\d(\.\d)?%$/);
  await viewer.goTo("Overview");
  const card = viewer.element.locator("section", { hasText: "Arithmetic of one device" });
  await card.getByText(percent, { exact: true }).waitFor();
});

test("Compare matches another maker's run by family and by module", async (t) => {
  const viewer = await site.open(t, profile);
  await viewer.goTo("Compare");
  const other = transformer({ device: MI300X, attentionUs: 300 });
  await viewer.drop(writeProfile("mi300x.json", Buffer.from(other)));
  await viewer.element.getByRole("heading", { name: /attention, 3\.0 times slower/ }).waitFor();
  await viewer.button("Families").click();
  await expectRows(viewer, "Families", ["attention 200 µs", "product 400 µs"]);
  await viewer.button("Modules").click();
  assert.equal((await viewer.rows("Modules"))[0][0], "Layer/Attention");
});

test("a folded row and a line of code each have a what-if", async (t) => {
  const viewer = await site.open(t, profile);
  const dialog = viewer.element.getByRole("dialog", { name: "What if" });
  for (const [table, row, covers] of [
    ["module_tree", /Attention/, /"Layer\/Attention" covers 2 events, or 200 µs/],
    ["source_tree", /model\.py/, /"model\.py\(9\): forward" covers 4 events, or 600 µs/],
  ]) {
    await viewer.openTool(table);
    const rows = viewer.element.getByRole("row", { name: row });
    await rows.first().getByRole("button", { name: "What if…" }).click();
    await dialog.getByText(covers).waitFor();
    await viewer.page.keyboard.press("Escape");
    await dialog.waitFor({ state: "detached" });
  }
});
