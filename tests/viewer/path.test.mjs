/** The critical path on the timeline, and what-if from the Overview and from a table's row. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { trainingJob } from "../analysis/support/training-job.mjs";
import { writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();
/** The host also logs for 5 ms while the device works, which costs nothing. */
const [{ data }] = trainingJob({
  steps: 4,
  jitter: 0,
  plant: () => ({ aside: ["log_text", 5000] }),
});
const profile = writeProfile("job.json", JSON.parse(data));

test("K dims what is off the path, and the view's state keeps it", async (t) => {
  const viewer = await site.open(t, profile);
  await viewer.clickLabel("gemm_large", 1);
  const below = async (label) => {
    const { x, y } = await viewer.find(label, 1);
    return { x, y: y - 6 };
  };
  const [on, off] = [await below("layer_norm"), await below("log_text")];
  const before = [await viewer.pixel(on), await viewer.pixel(off)];
  await viewer.page.keyboard.press("k");
  await viewer.element.getByRole("button", { name: /^Critical path of ProfilerStep#1/ }).waitFor();
  await eventually(async () => (await viewer.pixel(off)) !== before[1]);
  assert.equal(await viewer.pixel(on), before[0]);
  assert.match(decodeURIComponent(await viewer.link()), /timeline\.path/);

  await viewer.button("Critical path").click();
  await eventually(async () => (await viewer.pixel(off)) === before[1]);
});

test("a row's control predicts the step, and draws it under the recorded one", async (t) => {
  const viewer = await site.open(t, profile);
  await viewer.openTool("kernel_totals");
  await viewer.element
    .getByRole("row", { name: /gemm_large/ })
    .getByRole("button", { name: "What if…" })
    .click();
  const dialog = viewer.element.getByRole("dialog", { name: "What if" });
  await dialog.getByRole("img", { name: /^Predicted critical path, 7\.9/ }).waitFor();
  await dialog.getByRole("slider").fill("0");
  await dialog.getByRole("img", { name: /^Predicted critical path, 5\.9/ }).waitFor();
  await dialog.getByRole("img", { name: /^Recorded critical path, 9\.9/ }).waitFor();

  await dialog.getByLabel("Part of a name").fill("<b>nothing</b>");
  await dialog.getByRole("button", { name: "Scale it" }).click();
  assert.match(await dialog.getByRole("alert").textContent(), /matches "<b>nothing<\/b>"/);
  await viewer.page.keyboard.press("Escape");
  await dialog.waitFor({ state: "detached" });
});

test("the Overview ranks what a change would gain", async (t) => {
  const viewer = await site.open(t, profile);
  await viewer.goTo("Overview");
  const best = viewer.element
    .getByRole("list", { name: "What a change would gain" })
    .getByRole("listitem")
    .first();
  assert.match(await best.textContent(), /25\.\d%[^]*"aten::mm" twice as fast/);
  await best.getByRole("button").click();
  await viewer.element.getByRole("img", { name: /^Predicted critical path, 7\.4/ }).waitFor();
});
