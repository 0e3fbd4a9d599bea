import assert from "node:assert/strict";
import { test } from "node:test";
import { sample, slice, threadName, torchTrace, writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();
const torch = writeProfile("torch.json", torchTrace());
const WHITE = "255,255,255";

function near(actual, expected, tolerance) {
  assert.ok(
    Math.abs(actual - expected) <= tolerance,
    `${actual} is not within ${tolerance} of ${expected}`,
  );
}

test("slices are drawn at their times, the device above the host, with steps on top", async (t) => {
  const viewer = await site.open(t, torch, { deviceScaleFactor: 2 });
  await viewer.show(0, 20);
  const [step, kernel, op] = await Promise.all(
    ["ProfilerStep#0", "gemm_kernel", "load_batch"].map((text) => viewer.find(text)),
  );
  const stepRow = (await viewer.canvas.evaluate((canvas) => canvas.texts)).find(({ text }) =>
    text.endsWith("· 10 ms"),
  );
  assert.ok(stepRow.y < 50 && kernel.y < step.y && step.y < op.y);

  const colourAt = async (ms) => viewer.pixel({ x: await viewer.xOf(ms), y: kernel.y + 6 });
  assert.deepEqual([await colourAt(3.4), await colourAt(7.6)], [WHITE, WHITE]);
  assert.notEqual(await colourAt(7.4), WHITE);
  assert.equal(await colourAt(17.4), await colourAt(7.4));
  near(await viewer.canvas.evaluate((canvas) => canvas.width / canvas.clientWidth), 2, 0.01);
});

test("keys, the wheel, drags and a pinch move the view", async (t) => {
  const viewer = await site.open(t, torch, { hasTouch: true });
  const { page } = viewer;
  const x = Math.round(await viewer.xOf(20));
  await page.mouse.move(x, 500);
  await page.keyboard.press("w");
  assert.ok((await viewer.span()) < 70);
  near(await viewer.xOf(20), x, 2);
  const before = await viewer.get("range");
  await page.keyboard.press("d");
  assert.ok((await viewer.get("range")).startMs > before.startMs);
  await page.keyboard.press("0");
  assert.equal(await viewer.span(), 80);

  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -300);
  await page.keyboard.up("Control");
  await eventually(async () => (await viewer.span()) < 60);

  await viewer.show(30, 40);
  await page.keyboard.down("Shift");
  await viewer.drag({ x: await viewer.xOf(37), y: 500 }, { x: await viewer.xOf(32), y: 500 });
  await page.keyboard.up("Shift");
  near((await viewer.get("range")).startMs, 35, 0.05);

  const session = await page.context().newCDPSession(page);
  const touch = (type, ...xs) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: xs.map((x, id) => ({ x, y: 500, id })),
    });
  await touch("touchStart", 700, 800);
  await touch("touchMove", 650, 850);
  await touch("touchEnd");
  await eventually(async () => Math.abs((await viewer.span()) - 5) < 0.1);

  const strip = await page
    .getByRole("img", { name: "Activity over the whole trace" })
    .boundingBox();
  await viewer.drag(
    ...[0.1, 0.25].map((share) => ({ x: strip.x + strip.width * share, y: strip.y + 10 })),
  );
  near((await viewer.get("range")).startMs, 8, 0.2);
  near(await viewer.span(), 12, 0.2);
});

test("a 1 ns event in a minute-long trace is found and drawn", async (t) => {
  const viewer = await site.open(
    t,
    writeProfile("needle.json", [slice("hay", 0, 60e6), slice("needle", 41_234_567.891, 0.001)]),
  );
  await viewer.page.keyboard.press("/");
  await viewer.page.keyboard.type("NEEDLE\n");
  assert.equal((await viewer.selected("needle")).durationPs, "1000");
  await viewer.find("needle");
  await viewer.page.keyboard.press("Escape");
  await viewer.page.keyboard.down("w");
  await eventually(async () => (await viewer.span()) < 1.001e-6);
  await viewer.page.keyboard.up("w");
  await viewer.find("needle");
});

test("hovering and clicking tell of an event, and a flow leads to its launch", async (t) => {
  const viewer = await site.open(t, torch);
  const { page } = viewer;
  await viewer.show(10, 20);
  const { x, y } = await viewer.find("gemm_kernel");
  await page.mouse.move(x, y);
  assert.match(await page.locator(".tooltip:visible").innerText(), /gemm_kernel\s+4 ms/);

  assert.equal((await viewer.clickLabel("gemm_kernel")).startMs, 13.5);
  await page.getByText("Selected gemm_kernel, 4 ms at 13.5 ms").waitFor({ state: "attached" });
  await viewer.button("cudaLaunchKernel").waitFor();
  const details = await page.getByRole("group", { name: "Details of the event" }).innerText();
  assert.match(details, /registers per thread\s+32/);
  assert.match(details, /Step\s+\S*1\b/);

  await viewer.button("cudaLaunchKernel").click();
  assert.equal((await viewer.selected("cudaLaunchKernel")).startMs, 12.2);
  await viewer.button("aten::mm").waitFor();
  await eventually(() => viewer.element.evaluate((element) => element.shadowRoot.activeElement));
  await page.keyboard.press("]");
  await viewer.selected("gemm_kernel");
  await page.keyboard.press(".");
  await viewer.selected("relu_kernel");
  await page.keyboard.press("Escape");
  assert.equal(await viewer.get("selection"), null);
});

test("a dragged range counts all of its events, drawn or not", async (t) => {
  const ticks = Array.from({ length: 20_000 }, (_, i) =>
    slice("tick", 30_000 + i * 2, i === 777 ? 1.5 : 1),
  );
  const events = [slice("outer", 0, 100_000), ...ticks, slice("elsewhere", 0, 100_000, { tid: 2 })];
  const viewer = await site.open(t, writeProfile("dense.json", events));
  const { y } = await viewer.find("outer");
  await viewer.drag({ x: await viewer.xOf(20), y }, { x: await viewer.xOf(80), y: y + 18 });
  const rows = await viewer.rows("Statistics");
  assert.deepEqual(
    rows.map((row) => row.slice(0, 4)),
    [
      ["outer", "1", "100 ms", "80 ms"],
      ["tick", "20,000", "20 ms", "20 ms"],
    ],
  );

  await viewer.button("Flame graph").click();
  const flame = viewer.page.getByRole("application", { name: /^Flame graph/ });
  const [outer, tick] = [
    await viewer.find("outer · 100 ms", 0, flame),
    await viewer.find("tick · 20 ms", 0, flame),
  ];
  assert.ok(outer.y < tick.y);

  await viewer.button("Statistics").click();
  await viewer.button("tick").click();
  await viewer.page.getByText("20,000 events in the selection").waitFor();
  await viewer.page.getByRole("button", { name: /^1\.5 µs/ }).click();
  await viewer.selected("tick", (event) => event.durationPs === "1500000");
});

test("a busy row is darker than an idle one, and a counter's spike survives", async (t) => {
  const row = (tid, dur) =>
    Array.from({ length: 10_000 }, (_, i) => slice("op", i * 10, dur, { tid }));
  const samples = Array.from({ length: 10_000 }, (_, i) => ({
    ph: "C",
    name: "queue",
    pid: 1,
    ts: i * 10,
    args: { depth: i === 3300 ? 100 : 1 },
  }));
  const names = [threadName(1, 1, "busy"), threadName(1, 2, "idle")];
  const viewer = await site.open(
    t,
    writeProfile("shades.json", [...names, ...row(1, 9.5), ...row(2, 0.5), ...samples]),
  );
  const brightness = async (name) => {
    const box = await viewer.page.getByText(name, { exact: true }).boundingBox();
    const colour = await viewer.pixel({ x: await viewer.xOf(55), y: box.y + box.height / 2 });
    return colour.split(",").reduce((sum, channel) => sum + Number(channel), 0);
  };
  const [busy, idle] = [await brightness("busy"), await brightness("idle")];
  assert.ok(busy + 50 < idle && idle < 740, `busy ${busy}, idle ${idle}`);

  const { y } = await viewer.find("max 100");
  const around = async (ms) => {
    const x = await viewer.xOf(ms);
    return Promise.all([-2, -1, 0, 1, 2].map((dx) => viewer.pixel({ x: x + dx, y })));
  };
  assert.ok((await around(33)).some((colour) => colour !== WHITE));
  assert.ok((await around(36)).every((colour) => colour === WHITE));
});

test("search gives a total and steps through an XSpace's hits in order", async (t) => {
  const viewer = await site.open(t, sample("jax-mlp-train"));
  const { page } = viewer;
  await page.keyboard.press("Control+f");
  await page.keyboard.type("load_batch");
  await page.getByText("20 hits").waitFor();
  await page.keyboard.press("Enter");
  const first = await viewer.selected("load_batch");
  await page.keyboard.press("Shift+Enter");
  await page.getByText("20 of 20").waitFor();
  const last = await viewer.selected("load_batch", ({ id }) => id !== first.id);
  const { startMs, endMs } = await viewer.get("range");
  assert.ok(last.startMs > first.startMs + 250 && last.startMs > startMs && last.startMs < endMs);
  await page.keyboard.type("?!");
  await page.getByText("No hits").waitFor();
});

test("marks and measuring show a length on the ruler", async (t) => {
  const viewer = await site.open(t, torch);
  await viewer.show(0, 100 / 3);
  await viewer.clickLabel("gemm_kernel");
  await viewer.page.keyboard.press("Shift+M");
  await viewer.page.keyboard.press("Escape");
  await viewer.find("4 ms");
  await viewer.page.keyboard.press("4");
  await viewer.drag({ x: await viewer.xOf(20), y: 600 }, { x: await viewer.xOf(27.5), y: 600 });
  await eventually(async () => (await viewer.texts()).some((text) => /^7\.[45]\d* ms$/.test(text)));
  assert.ok((await viewer.texts()).includes("4 ms"));
  assert.equal(await viewer.get("selection"), null);
});

test("of 10,000 tracks only those on screen are asked for, and they pin, filter and collapse", async (t) => {
  const events = Array.from({ length: 10_000 }, (_, i) => [
    threadName(1, i + 1, `worker ${i}`),
    slice(`job ${i}`, 0, 100, { tid: i + 1 }),
  ]);
  const viewer = await site.open(t, writeProfile("tracks.json", events.flat()));
  const { page } = viewer;
  await viewer.element.evaluate(({ trace }) => {
    const view = trace.view.bind(trace);
    trace.view = (request) => ((window.tracksAsked = request.tracks.length), view(request));
  });
  await viewer.button("Pin worker 3").click();
  await page.mouse.move(800, 500);
  await page.mouse.wheel(0, 1e6);
  await viewer.find("job 9999");
  await viewer.find("job 3");
  assert.ok((await page.evaluate(() => window.tracksAsked)) < 80);
  assert.ok((await page.getByRole("button", { name: /^Pin / }).count()) < 40);

  const jobs = async () => (await viewer.texts()).filter((text) => text.startsWith("job")).join();
  await page.getByLabel("Filter tracks").fill("worker 4242");
  await eventually(async () => (await jobs()) === "job 3,job 4242");
  await page.getByLabel("Filter tracks").fill("");
  await page.getByRole("button", { expanded: true }).click();
  await eventually(async () => (await jobs()) === "job 3");
});

test("a track of 100,000 rows is folded, and a hit in its last row unfolds it", async (t) => {
  const events = Array.from({ length: 100_000 }, (_, i) => slice(`call ${i}`, i, 400_000 - 2 * i));
  const viewer = await site.open(t, writeProfile("deep.json", events));
  await viewer.button("Show all 100,000 rows").waitFor();
  await viewer.page.getByLabel("Search events").fill("call 99999");
  await viewer.page.keyboard.press("Enter");
  await viewer.find("call 99999");
});

test("the keyboard alone selects events, lists the keys and runs commands", async (t) => {
  const viewer = await site.open(t, torch);
  const { keyboard } = viewer.page;
  await keyboard.press("ArrowDown");
  await eventually(() => viewer.get("selection"));
  await keyboard.press("r");
  assert.equal((await viewer.get("selection")).kind, "range");
  await keyboard.press("?");
  await viewer.page.getByRole("dialog").getByText("Follow a flow forward").waitFor();
  await keyboard.press("Escape");
  await viewer.page.getByRole("dialog").waitFor({ state: "detached" });
  await keyboard.press("Control+Shift+P");
  await viewer.page.getByRole("combobox", { name: "Command" }).waitFor();
  await keyboard.type("zoom in\n");
  await eventually(async () => (await viewer.span()) === 50);
});

test("a stream's derived tracks fold under it", async (t) => {
  const viewer = await site.open(t, torch);
  await viewer.show(0, 10);
  const ops = async () => (await viewer.texts()).filter((text) => text === "aten::mm").length;
  await viewer.page.getByText("Framework Ops", { exact: true }).waitFor();
  assert.equal(await ops(), 2);
  await viewer.button("Derived tracks of stream 7").click();
  await eventually(async () => (await ops()) === 1);
  await viewer.page.keyboard.press("v");
  await eventually(async () => (await ops()) === 2);
});
