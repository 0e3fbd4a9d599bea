import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { generateProfile } from "../../bench/generate/index.mjs";
import { serve } from "../routes/support/logdir.mjs";
import { launchChromium } from "../support/chromium.mjs";
import { tempDir } from "../support/temp.mjs";
import { loadedState, openStockViewer, requestCount } from "./support/stock-viewer.mjs";

/** docs/serve.md shows how to run this on ten million. */
const EVENTS = Number(process.env.TRACELANE_STOCK_VIEWER_EVENTS ?? 100_000);
const TIMEOUT_MS = 600_000;

/** What tells one slice from another, in a reply and in the viewer's model alike. */
const keyOf = ({ pid, tid, startMs, name }) => `${pid} ${tid} ${startMs.toFixed(6)} ${name}`;

function slicesOf({ traceEvents }) {
  const slices = traceEvents.filter(({ ph }) => ph === "X");
  return slices.map((event) => ({ ...event, startMs: event.ts / 1000 }));
}

test(
  "TensorBoard's streaming viewer zooms in, and gets finer events once each",
  { timeout: TIMEOUT_MS },
  async (t) => {
    const logdir = tempDir();
    generateProfile(join(logdir, "h.xplane.pb"), { format: "xspace", events: EVENTS });
    const server = await serve(t, [logdir, "--plugin-api", "old"]);
    const browser = await launchChromium();
    t.after(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
    page.setDefaultTimeout(TIMEOUT_MS);
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));

    await openStockViewer(page, server.url, { run: ".", host: "h." });
    const coarse = await loadedState(page);
    await page.mouse.move(800, 200);
    while ((await requestCount(page)) === 1) await page.keyboard.press("w", { delay: 50 });
    const fine = await loadedState(page);

    const replies = [];
    for (const url of fine.urls) replies.push(await (await fetch(url)).json());
    const sent = replies.flatMap(slicesOf);
    const distinct = [...new Map(sent.map((slice) => [slice.z, slice])).values()];
    t.diagnostic(
      `${coarse.slices.length} slices, then ${fine.slices.length} of ${sent.length} sent`,
    );
    assert.deepEqual(errors, []);
    assert.ok(Math.abs(coarse.endMs - replies[0].fullTimespan[1]) < 1e-5);
    assert.ok(fine.slices.length > coarse.slices.length);
    assert.ok(sent.length > distinct.length, "the replies overlap");
    assert.equal(fine.slices.length, distinct.length);
    assert.ok(fine.slices.map(keyOf).sort().join() === distinct.map(keyOf).sort().join());
  },
);
