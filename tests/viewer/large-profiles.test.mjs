/** In a page: helpers, the cache, and an engine on the server. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { runFolder } from "../scale/support/answers.mjs";
import { startCli } from "../support/cli.mjs";
import { eventually, useSite } from "./support/viewer-page.mjs";

const site = useSite();
const { folder, paths } = runFolder(2);

/** Runs in the page: opens the picked files again, and gives what the trace says. */
async function loadAgain(element, options) {
  const trace = await element.load(element.source, options);
  return [trace.info, await trace.explain(), await trace.sqlCsv("SELECT * FROM events")];
}

/** Runs in the page: the sizes of the cache's entries, after `damage` has cut each in half. */
async function entrySizes(damage) {
  const root = await navigator.storage.getDirectory();
  const sizes = [];
  for await (const entry of (await root.getDirectoryHandle("tracelane-profiles")).values()) {
    const { size, lastModified } = await entry.getFile();
    sizes.push({ size, lastModified });
    if (!damage) continue;
    const file = await entry.createWritable({ keepExistingData: true });
    await file.truncate(size >> 1);
    await file.close();
  }
  return sizes;
}

test("ranks decode side by side, reopen from the browser's storage, and can be cleared", async (t) => {
  const viewer = await site.open(t, paths);
  const { page, element } = viewer;
  const load = (options) => element.evaluate(loadAgain, options);
  const closeIt = async () => {
    await element.evaluate((it) => it.trace.close());
    return page.evaluate(entrySizes, false);
  };
  const expected = await load({ threads: 1 });

  let workers = 0;
  page.on("worker", () => workers++);
  const cache = { minLoadMs: 0 };
  assert.deepEqual(await load({ threads: 2, cache }), expected);
  assert.equal(workers, 2);
  const written = await closeIt();
  assert.equal(written.length, 1);

  assert.deepEqual(await load({ threads: 2, cache }), expected);
  assert.deepEqual([workers, await closeIt()], [3, written]);

  await page.evaluate(entrySizes, true);
  assert.deepEqual(await load({ cache }), expected);
  assert.ok((await closeIt())[0].size > 0.9 * written[0].size);

  await viewer.button("Tracelane").click();
  await page.getByText("This browser keeps 1 MB").waitFor();
  await viewer.button("Clear it").click();
  await page.getByText("This browser keeps").waitFor({ state: "hidden" });
  assert.deepEqual(await page.evaluate(entrySizes, false), []);
});

/** Runs in the page. */
async function pageFileCount() {
  const root = await navigator.storage.getDirectory();
  const folder = await root.getDirectoryHandle("tracelane-pages", { create: true });
  return (await Array.fromAsync(folder.keys())).length;
}

test("past its budget a trace pages to the browser's storage, and leaves nothing there", async (t) => {
  const { page, element } = await site.open(t, paths);
  const expected = await element.evaluate(loadAgain, { cache: false });
  assert.equal(await page.evaluate(pageFileCount), 0);
  assert.deepEqual(
    await element.evaluate(loadAgain, { cache: false, residentBytes: 400_000 }),
    expected,
  );
  assert.ok((await element.evaluate((it) => it.trace.usage())).spilledBytes > 100_000);
  assert.equal(await page.evaluate(pageFileCount), 1);
  await element.evaluate((it) => it.trace.close());
  await eventually(async () => (await page.evaluate(pageFileCount)) === 0);
});

test("a served run is drawn with none of its files sent, and a reload leaves one trace open", async (t) => {
  const server = startCli(["serve", folder, "--port", "0", "--no-capture", "--engine", "server"]);
  const [url] = await server.waitFor(/http:\S+/);
  const viewer = await site.visit(t, url);
  t.after(() => server.stop());
  const { page } = viewer;
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await page.locator("button.run").click();
  await viewer.drawn();
  await page.reload();
  await viewer.drawn();
  assert.deepEqual(
    fetched.filter((each) => /api\/files|\.wasm/.test(new URL(each).pathname)),
    [],
  );
  await eventually(
    async () => (await (await fetch(`${url}api/status`)).json()).cache.openTraces === 1,
  );
});
