/** What a selection or a search counts, and where it takes the view. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { needsSharedProfiles, sharedProfile } from "../support/profiles.mjs";
import { slice, threadName, torchTrace, writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();
const torch = writeProfile("torch.json", torchTrace());

async function statisticsOf(viewer, name) {
  await viewer.page.getByLabel("Filter Statistics").fill(name);
  return (await viewer.rows("Statistics")).find((row) => row[0] === name).slice(1, 3);
}

test("a range over a stream, its derived tracks and a thread counts each op once", async (t) => {
  const viewer = await site.open(t, torch);
  await viewer.show(0, 10);
  // Derived tracks come after the first drawing, and move the others.
  await viewer.find("aten::mm", 1);
  const [kernel, derived, op] = [
    await viewer.find("gemm_kernel"),
    await viewer.find("aten::mm", 0),
    await viewer.find("aten::mm", 1),
  ];
  const [left, right] = [await viewer.xOf(0.5), await viewer.xOf(9.5)];
  await viewer.drag({ x: left, y: kernel.y }, { x: right, y: op.y });
  assert.deepEqual(await statisticsOf(viewer, "aten::mm"), ["1", "1.5 ms"]);
  await viewer.page.getByText("2 derived tracks left out").waitFor();
  await viewer.button("Flame graph").click();
  const flame = viewer.page.getByRole("application", { name: /^Flame graph/ });
  await viewer.find("All selected · 14.5 ms", 0, flame);

  await viewer.button("Statistics").click();
  await viewer.drag({ x: left, y: derived.y }, { x: right, y: derived.y + 1 });
  await viewer.page.getByText("on 1 track.").waitFor();
  assert.deepEqual(await statisticsOf(viewer, "aten::mm"), ["1", "4 ms"]);
});

test("a drag over a V100's step counts its convolutions once", needsSharedProfiles, async (t) => {
  const viewer = await site.open(t, sharedProfile("public/kineto-v100-2024-nanosecond.json.gz"));
  await viewer.element.evaluate(async (element) => {
    const { startMs, durationMs } = (await element.trace.steps()).find(
      ({ number }) => number === 103,
    );
    const tracks = (await element.trace.tracks()).filter(({ name }) =>
      /stream 7|thread 1262/.test(name),
    );
    await element.select({
      startMs,
      endMs: startMs + durationMs,
      tracks: tracks.map(({ id }) => id),
    });
  });
  assert.deepEqual(await statisticsOf(viewer, "aten::convolution_backward"), ["53", "20.92 ms"]);
});

test("search and Durations find the events of a derived track", async (t) => {
  const viewer = await site.open(t, torch);
  await viewer.show(0, 10);
  assert.equal((await viewer.clickLabel("aten::mm")).durationMs, 4);
  await viewer.button("Durations").click();
  await viewer.page.getByText("8 events on this derived track").waitFor();
  assert.equal(await viewer.page.getByRole("button", { name: /^4 ms at/ }).count(), 8);

  await viewer.page.getByLabel("Search events").fill("aten::mm ");
  await viewer.page.getByText("16 hits, 8 derived").waitFor();
  await viewer.page.getByLabel("Search events").fill("ac2g");
  await viewer.page.getByText("No hits").waitFor();
});

test("a hit at the edge is brought well into view, and an instant is zoomed to", async (t) => {
  const instant = { ph: "i", name: "tick", ts: 70_000, pid: 1, tid: 1 };
  const events = [slice("all", 0, 100_000), slice("edge", 49_950, 5000), instant];
  const viewer = await site.open(t, writeProfile("edge.json", events));
  await viewer.show(0, 50);
  await viewer.page.getByLabel("Search events").fill("edge");
  await viewer.page.keyboard.press("Enter");
  await viewer.selected("edge");
  assert.ok((await viewer.get("range")).endMs > 56);

  await viewer.page.getByLabel("Search events").fill("tick");
  await viewer.page.keyboard.press("Enter");
  await viewer.selected("tick");
  assert.deepEqual(await viewer.get("range"), { startMs: 67.5, endMs: 72.5 });
});

test("a double click fits an event that the drawer covers after the first click", async (t) => {
  const events = Array.from({ length: 40 }, (_, i) =>
    slice(`job ${i}`, i * 1000, 10_000, { tid: i + 1 }),
  );
  const viewer = await site.open(t, writeProfile("jobs.json", events));
  const { mouse } = viewer.page;
  const { x, y } = await viewer.find("job 21");
  await mouse.click(x, y);
  assert.ok(
    (await viewer.page.getByRole("group", { name: "Details of the event" }).boundingBox()).y < y,
  );
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  assert.deepEqual(await viewer.get("range"), { startMs: 19.5, endMs: 32.5 });
  await viewer.selected("job 21");
});

test("a slow instance opens with its range kept", async (t) => {
  const viewer = await site.open(t, torch);
  await viewer.element.evaluate((element) => element.select({ startMs: 1, endMs: 29.9 }));
  await viewer.button("relu_kernel").click();
  await viewer.page.getByRole("button", { name: /^520 µs/ }).click();
  await viewer.selected("relu_kernel");
  await viewer.page.getByText("3 events in the selection").waitFor();
  await viewer.button("Statistics").click();
  assert.deepEqual(await statisticsOf(viewer, "relu_kernel"), ["3", "1.53 ms"]);
});

test("the keyboard selects a range on chosen tracks, and its table filters and sorts by numbers", async (t) => {
  const events = [1, 2, 10, 20].flatMap((tid) => [
    threadName(1, tid, `worker ${tid}`),
    slice(`step ${tid}`, 0, 1000 + 111 * tid, { tid }),
  ]);
  const viewer = await site.open(t, writeProfile("workers.json", events));
  const { keyboard } = viewer.page;
  const names = async () => (await viewer.rows("Statistics")).map(([name]) => name);
  await viewer.clickLabel("step 2");
  await keyboard.press("Shift+R");
  assert.deepEqual(await names(), ["step 2"]);
  for (const key of ["Shift+ArrowDown", "Shift+ArrowUp", "Shift+ArrowRight"])
    await keyboard.press(key);
  await eventually(async () => (await names()).length === 3);
  assert.ok((await viewer.get("selection")).endMs > 1.3);

  await viewer.button("Name").click();
  assert.deepEqual(await names(), ["step 1", "step 2", "step 10"]);
  await viewer.page.getByLabel("Filter Statistics").fill("2.11 ms ");
  assert.deepEqual(await names(), ["step 10"]);
});
