import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { generateProfile } from "../../bench/generate/index.mjs";
import { downloadedSoFar } from "../../bench/viewer/download.mjs";
import { sample, slice, threadName, torchTrace, writeProfile } from "./support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const large = writeProfile("served/large.xplane.pb", "");
const site = useSite({ "/served/": dirname(large) });

test("a bad file is refused by name, and a good one opens after it", async (t) => {
  const viewer = await site.visit(t);
  const bad = writeProfile("login.xplane.pb", "<!doctype html><html><body>Sign in</body></html>");
  await viewer.drop(bad);
  assert.match(
    await viewer.page.getByRole("alert").innerText(),
    /Could not open login\.xplane\.pb[^]*web page/i,
  );

  await viewer.drop(writeProfile("torch.json.gz", gzipSync(JSON.stringify(torchTrace()))));
  await viewer.drawn();
  await viewer.show(0, 10);
  await viewer.find("gemm_kernel");

  await viewer.drop(bad);
  await viewer.button("Back to torch.json.gz").click();
  await viewer.find("gemm_kernel");
  assert.equal(await viewer.span(), 10);
});

test("every bundled sample opens", async (t) => {
  const viewer = await site.visit(t);
  const cards = viewer.page.locator("#samples button");
  await cards.first().waitFor();
  const counts = [];
  for (const card of await cards.all()) {
    await card.click();
    await viewer.drawn();
    counts.push(await viewer.element.evaluate(({ trace }) => trace.info.events));
    await viewer.button("Tracelane").click();
  }
  assert.deepEqual(counts, [3355, 3042, 9151, 3061, 4048, 1954]);
  await eventually(() => viewer.page.workers().length === 0);
});

test("a dropped folder or archive opens its newest run, and offers the others", async (t) => {
  const paths = ["2025_01_01", "2025_01_02"].map((run, day) => {
    const path = writeProfile(`logs/plugins/profile/${run}/host0.trace.json`, [
      slice(`work of ${run}`, 0, 100),
    ]);
    utimesSync(path, 1e9 + day * 86_400, 1e9 + day * 86_400);
    return path;
  });
  const logs = dirname(writeProfile("logs/notes.txt", "not a profile"));
  const archive = join(dirname(logs), "logs.tar");
  execFileSync("tar", ["-cf", archive, "-C", dirname(logs), "logs"]);
  for (const dropped of [logs, archive]) {
    const viewer = await site.visit(t);
    await viewer.drop(dropped);
    await viewer.drawn();
    await viewer.find("work of 2025_01_02");
    const picker = viewer.page.getByLabel("Run", { exact: true });
    assert.equal(await picker.locator("option").count(), paths.length);
    await picker.selectOption({ index: 1 });
    await viewer.find("work of 2025_01_01");
  }
});

test("a dropped logdir whose newest run is empty opens the one before, and names the file", async (t) => {
  const older = writeProfile("broken/plugins/profile/2025_01_01/host0.trace.json", [
    slice("older work", 0, 100),
  ]);
  utimesSync(older, 1e9, 1e9);
  writeProfile("broken/plugins/profile/2025_01_02/empty.xplane.pb", "");
  const viewer = await site.visit(t);
  await viewer.drop(join(older, "../../../.."));
  await viewer.find("older work");
  await viewer.button(/^Notes/).click();
  await viewer.page.getByRole("dialog").getByText("empty.xplane.pb").first().waitFor();
});

test("the time between two recordings of a process is shown as not recorded", async (t) => {
  const cycles = [1, 2].map((cycle) => {
    const trace = torchTrace();
    for (const event of trace.traceEvents) if ("ts" in event) event.ts += cycle * 1e6;
    return writeProfile(`node_700.176722560${cycle}000000000.pt.trace.json`, trace);
  });
  const viewer = await site.open(t, cycles);
  const { x } = await viewer.find("Not recorded");
  assert.ok(Math.abs(x - (await viewer.xOf(80))) < 15);
});

test("repairs are counted in the top bar, and listed a click away", async (t) => {
  const text = JSON.stringify({ traceEvents: [slice("kept", 0, 10), slice("lost", 20, 10)] });
  const viewer = await site.open(
    t,
    writeProfile("cut.json", text.slice(0, text.indexOf("lost") + 2)),
  );
  await viewer.find("kept");
  const notes = await viewer.element.evaluate(({ trace }) => trace.info.notes);
  const repair = notes.find((note) => note.kind === "repair");
  await viewer.button(`Notes: ${notes.length}`).click();
  await viewer.page.getByRole("dialog").getByText(repair.message).waitFor();
});

test("a profile with no events says so", async (t) => {
  const viewer = await site.open(t, writeProfile("idle.json", { traceEvents: [] }));
  await viewer.page.getByText("This profile has no events to draw").waitFor();
});

test("markup in a profile stays text", async (t) => {
  const markup = `<img src=x onerror="document.title='run'">`;
  const events = [threadName(1, 1, markup), slice(markup, 0, 100, { args: { [markup]: markup } })];
  const viewer = await site.open(t, writeProfile("<b>bold.json", events));
  await viewer.clickLabel(markup);
  await viewer.page.getByRole("definition").getByText(markup, { exact: true }).first().waitFor();
  await viewer.page.keyboard.press("r");
  assert.equal((await viewer.rows("Statistics"))[0][0], markup);
  assert.equal(
    await viewer.element.evaluate(({ shadowRoot }) => shadowRoot.querySelectorAll("img").length),
    0,
  );
  assert.equal(await viewer.page.title(), "<b>bold.json – Tracelane");
});

test("a slow load shows its progress, and can be cancelled", async (t) => {
  const viewer = await site.visit(t);
  await viewer.element.evaluate((element) => {
    const events = '{"ph":"X","name":"a","ts":1,"dur":1,"pid":1,"tid":1},'.repeat(80_000);
    const start = (stream) => stream.enqueue(new TextEncoder().encode(`[${events}`));
    void element.load(new ReadableStream({ start }), { title: "endless" });
  });
  await viewer.page.getByText(/^Reading [\d.]+ MiB/).waitFor();
  await viewer.button("Cancel").click();
  await viewer.page.getByText("Drop a profile here").waitFor();
  await eventually(() => viewer.page.workers().length === 0);
});

test("the timeline works when steps cannot be found", async (t) => {
  const viewer = await site.visit(t);
  await viewer.element.evaluate((element) =>
    element.addEventListener(
      "load",
      () => (element.trace.steps = () => Promise.reject(new Error("No room."))),
    ),
  );
  await viewer.pick(sample("jax-mlp-train"));
  assert.match(await viewer.page.getByRole("alert").innerText(), /Steps.*are missing\. No room\./);
  await viewer.clickLabel("checkpoint");
});

test("a profile that does not fit in memory opens in parts", async (t) => {
  generateProfile(large, { format: "xspace", events: 1_500_000 });
  const viewer = await site.visit(t);
  const { page } = viewer;
  const loadPart = async (fromMs, toMs) => {
    await page.getByLabel("From (ms)").fill(String(fromMs));
    await page.getByLabel("To (ms)").fill(String(toMs));
    await viewer.button("Load this part").click();
    await eventually(() => page.evaluate((startMs) => window.loadedFromMs === startMs, fromMs));
    await viewer.drawn();
    return viewer.element.evaluate(
      async ({ trace }) => (await trace.search("cudaLaunchKernel")).total,
    );
  };
  await viewer.element.evaluate((element) => {
    element.addEventListener(
      "load",
      ({ detail }) => (window.loadedFromMs = detail.options.startMs),
    );
    return element.load("/served/large.xplane.pb", { maxMemoryBytes: 20 * 2 ** 20 });
  });
  assert.match(await page.getByRole("alert").innerText(), /does not fit in the memory/);
  const launches = await loadPart(0, 200);
  await viewer.button("Partly loaded").click();
  const fewer = await loadPart(100, 200);
  assert.ok(fewer > 0 && fewer < launches, `${fewer} of ${launches} launches`);
});

test("pages and charts are not fetched before the first profile is drawn", async (t) => {
  const viewer = await site.open(t, sample("jax-mlp-train"));
  const pageBytes = async () =>
    (await downloadedSoFar(viewer.page))
      .filter(({ name }) => !name.endsWith(".wasm"))
      .reduce((sum, { bytes }) => sum + bytes, 0);
  const firstBytes = await pageBytes();
  assert.ok(firstBytes < 150_000, `${firstBytes} bytes, gzipped`);
  await viewer.goTo("Overview");
  await viewer.page.getByRole("list", { name: "Findings" }).waitFor();
  assert.ok((await pageBytes()) > firstBytes + 40_000);
});
