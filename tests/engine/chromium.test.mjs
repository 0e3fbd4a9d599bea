import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "../support/chromium.mjs";
import { root } from "../support/profiles.mjs";
import { serveFolders } from "../support/static-server.mjs";
import { cases } from "./cases.mjs";

const server = await serveFolders({ "/": root });
const cdn = await serveFolders({ "/": root }, { headers: { "access-control-allow-origin": "*" } });
const browser = await launchChromium();
after(() => Promise.all([browser.close(), server.close(), cdn.close()]));

async function newPage() {
  const page = await browser.newPage();
  await page.goto(`${server.url}package.json`);
  return page;
}

const page = await newPage();
for (const [name, { expected }] of Object.entries(cases)) {
  test(name, async () => {
    const actual = await page.evaluate(async (name) => {
      const { cases } = await import("/tests/engine/cases.mjs");
      return cases[name].run({
        ...(await import("/dist/browser/index.js")),
        url: (path) => `${location.origin}/${path}`,
        crashingWorker: "/tests/engine/crashing-worker.browser.mjs",
      });
    }, name);
    assert.deepEqual(actual, expected);
  });
}

const MLP = "/tests/fixtures/recorded/jax-mlp-train/host0.xplane.pb";

test("runs from another origin, as from a CDN", async () => {
  const events = await page.evaluate(
    async ([entry, path]) => (await (await import(entry)).open(path)).info.events,
    [`${cdn.url}dist/browser/index.js`, MLP],
  );
  assert.equal(events, 3355);
});

test("inflates a large gzip file in a second worker, with no need to start again", async () => {
  const phases = await page.evaluate(async () => {
    const { largeGzip } = await import("/tests/engine/cases.mjs");
    const { open } = await import("/dist/browser/index.js");
    const phases = [];
    const onProgress = ({ phase }) => phases.at(-1) !== phase && phases.push(phase);
    await (await open(await largeGzip(), { onProgress })).close();
    return phases;
  });
  assert.deepEqual(phases, ["scanning", "reading", "indexing"]);
});

test("says how to point at a worker that is not there", async () => {
  const message = await page.evaluate(async (path) => {
    const { open } = await import("/dist/browser/index.js");
    return open(path, { assets: { worker: "/moved.js" } }).catch((error) => error.message);
  }, MLP);
  assert.match(message, /\/moved\.js.*assets\.worker/);
});

test("fetches the Parquet library only for a Parquet export, and ends the worker on close", async () => {
  const page = await newPage();
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  const started = page.waitForEvent("worker");
  const trace = await page.evaluateHandle(
    async (path) => (await import("/dist/browser/index.js")).open(path),
    MLP,
  );
  const exportAs = async (format) => {
    await trace.evaluate((t, format) => new Response(t.export({ format })).blob(), format);
    return fetched.some((url) => url.includes("parquet"));
  };
  assert.deepEqual([await exportAs("json"), await exportAs("parquet")], [false, true]);
  await Promise.all([(await started).waitForEvent("close"), trace.evaluate((t) => t.close())]);
  assert.deepEqual(page.workers(), []);
});
