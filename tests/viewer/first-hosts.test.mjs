/** A run's first host is on screen while the rest loads. A server holds the rest back, so nothing is timed. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import axe from "axe-core";
import { chromeTrace, slice } from "../support/traces.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();
const RANKS = [0, 1, 2, 3];
const FILE_BYTES = 6.5e6;
const HEAD_BYTES = 2e5;
/** Rank 0 starts this much after the others, so its events move when they arrive. */
const LATE_MS = 5;

function rankFile(rank) {
  const startUs = 1e6 + (rank === 0 ? LATE_MS * 1000 : 0);
  const events = Array.from({ length: 60 }, (_, tid) => [
    slice(`work ${rank}.${tid}`, startUs, 4000, { tid }),
    slice(`wait ${rank}.${tid}`, startUs + 4000, 6000, { tid }),
  ]);
  const header = {
    distributedInfo: { rank, world_size: RANKS.length },
    baseTimeNanoseconds: 1.7e18,
  };
  const bytes = Buffer.alloc(FILE_BYTES, " ");
  bytes.set(chromeTrace(events.flat(), header));
  return bytes;
}

const files = RANKS.map(rankFile);
const urls = RANKS.map((rank) => `/run/rank${rank}.json`);

/** The site and the run. Of each rank but the first, only the head comes before `release()`. */
async function visitHeldRun(t) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const server = createServer(async ({ url }, response) => {
    const rank = urls.indexOf(url);
    if (rank < 0) {
      const page = await fetch(new URL(url, site.url));
      response.writeHead(page.status, Object.fromEntries(page.headers));
      return response.end(Buffer.from(await page.arrayBuffer()));
    }
    response.writeHead(200, { "Content-Length": FILE_BYTES, "Cache-Control": "no-store" });
    response.write(files[rank].subarray(0, HEAD_BYTES));
    if (rank > 0) await released;
    response.end(files[rank].subarray(HEAD_BYTES));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const viewer = await site.visit(t, `http://127.0.0.1:${server.address().port}/tools/tracelane/`);
  t.after(() => {
    server.closeAllConnections();
    server.close();
  });
  const { page, element } = viewer;
  await element.evaluate((it) => {
    window.fired = [];
    for (const type of ["load", "error", "close", "selection", "range", "statechange"])
      it.addEventListener(type, () => window.fired.push(type));
  });
  const link = `#v=1&${urls.map((url) => `url=${url}`).join("&")}`;
  await page.evaluate((hash) => (location.hash = hash), link);
  const banner = page.getByText("Showing only rank 0 while the rest of the run loads.");
  await banner.waitFor();
  await viewer.drawn();
  return { viewer, page, banner, release, link, fired: () => page.evaluate(() => window.fired) };
}

const rounded = (value) => JSON.parse(JSON.stringify(value, (_, v) => v?.toFixed?.(6) ?? v));

test("the first host can be explored, and the whole run opens at the same place", async (t) => {
  const { viewer, page, banner, release, link, fired } = await visitHeldRun(t);
  assert.ok((await page.getByRole("progressbar").evaluate(({ position }) => position)) < 0.5);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run());
  assert.deepEqual(
    violations.filter(({ impact }) => /serious|critical/.test(impact)),
    [],
  );

  await viewer.canvas.hover();
  await page.mouse.wheel(0, 600);
  await eventually(async () => !(await viewer.texts()).includes("work 0.0"));
  await viewer.drawn();
  const name = (await viewer.texts()).filter((text) => text.startsWith("work"))[2];
  const { x, y } = await viewer.find(name);
  await page.mouse.click(x, y);
  await page.getByText(`Selected ${name}`).waitFor({ state: "attached" });
  await page.keyboard.press("Shift+M");
  await viewer.button("Zoom in").click();
  await viewer.drawn();
  const fromCanvas = async () => {
    const [label, box] = [await viewer.find(name), await viewer.canvas.boundingBox()];
    return [label.x - box.x, label.y - box.y].map(Math.round);
  };
  const place = await fromCanvas();
  assert.deepEqual([await fired(), await viewer.get("trace")], [[], null]);
  assert.equal(new URL(await viewer.link()).hash, link);

  release();
  await banner.waitFor({ state: "detached" });
  assert.equal((await viewer.selected(name)).startMs, LATE_MS);
  await viewer.drawn();
  const { range, marks } = await viewer.get("state");
  assert.deepEqual(
    rounded({ range, marks }),
    rounded({
      range: { startMs: LATE_MS + 2.5, endMs: LATE_MS + 7.5 },
      marks: [{ startMs: LATE_MS, endMs: LATE_MS + 4, kept: true }],
    }),
  );
  assert.deepEqual(await fromCanvas(), place);
  assert.equal(await viewer.element.evaluate(({ trace }) => trace.info.hosts.length), RANKS.length);
  assert.deepEqual(
    (await fired()).filter((type) => /load|error|close/.test(type)),
    ["load"],
  );
  assert.match(await viewer.link(), /range=7\.5_12\.5/);
  await eventually(() => page.workers().length === 1);
});

test("no verdict is given on the first host, and the page that was asked for opens later", async (t) => {
  const { viewer, page, release } = await visitHeldRun(t);
  await viewer.button("Critical path").click();
  await page.getByText("The critical path waits for the whole run.").waitFor();
  assert.equal(await viewer.button("Export").count(), 0);
  await viewer.goTo("Hosts");
  await page.getByText("Hosts waits for the whole run").waitFor();

  release();
  await page
    .getByRole("row", { name: /rank 3/ })
    .first()
    .waitFor();
  assert.equal((await viewer.get("state")).page, "hosts");
});

test("Cancel ends both loads", async (t) => {
  const { viewer, page, fired } = await visitHeldRun(t);
  assert.equal(page.workers().length, 2);
  await viewer.button("Cancel").click();
  await page.getByText("Drop a profile here").waitFor();
  await eventually(() => page.workers().length === 0);
  assert.deepEqual(await fired(), []);
});
