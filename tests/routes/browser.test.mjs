import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { startMock, XSPACE } from "../capture/support/mock-target.mjs";
import { runProxy } from "../capture/support/proxy.mjs";
import { launchChromium } from "../support/chromium.mjs";
import { root } from "../support/profiles.mjs";
import { serveFolders } from "../support/static-server.mjs";
import { recorded, writeLogdir } from "./support/logdir.mjs";

async function openPage(t) {
  const site = writeLogdir({
    "index.html": "<!doctype html><title>Dashboard</title>",
    "h.xplane.pb": recorded("tf-keras-input-bound"),
    "stored.gz": gzipSync("[1]"),
  });
  const server = await serveFolders({ "/lib/": join(root, "dist/browser"), "/": site });
  const browser = await launchChromium();
  t.after(() => browser.close().then(server.close));
  const page = await browser.newPage();
  await page.goto(server.url);
  return page;
}

test("a page answers the routes by itself", async (t) => {
  const page = await openPage(t);
  const answers = await page.evaluate(async () => {
    const { createRoutes } = await import("/lib/routes.js");
    const routes = createRoutes({
      logdir: [
        { path: "plugins/profile/r/h.xplane.pb", data: await (await fetch("h.xplane.pb")).blob() },
        { path: "plugins/profile/r/h.google_chart_demo.json.gz", data: "stored.gz" },
      ],
    });
    const get = async (route) =>
      (await routes.fetch(new Request(`/data/plugin/profile/${route}`))).json();
    return {
      runs: await get("runs"),
      steps: (await get("data?run=r&tag=overview_page"))[1].rows.length,
      events: (await get("data?run=r&tag=trace_viewer%40&resolution=0")).returnedEventsSize,
      stored: await get("data?run=r&tag=google_chart_demo"),
    };
  });
  assert.deepEqual([answers.runs, answers.steps, answers.stored], [["r"], 10, [1]]);
  assert.ok(answers.events >= 3061);
});

test("a page of another origin captures with the proxy's token, and not without", async (t) => {
  const [page, { url, token }] = [await openPage(t), await runProxy(t)];
  const { address } = await startMock(t, { Profile: () => ({ xspace: XSPACE }) });
  const capture = (options) =>
    page.evaluate(
      async ([url, options, target]) => {
        const { connect } = await import("/lib/capture.js");
        const capture = await connect(url, options).start({ targets: [target] });
        await capture.wait();
        return (await capture.download())[0].text();
      },
      [url, options, address],
    );
  await assert.rejects(capture({}), /needs the proxy's token/);
  assert.equal(await capture({ token }), String(XSPACE));
});
