/** TensorBoard's own streaming trace viewer, installed from conda-forge when a test needs it. */

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ensureCondaEnvironment } from "../../../scripts/setup/conda.mjs";
import { root } from "../../support/profiles.mjs";
import { tempDir } from "../../support/temp.mjs";

function unpackViewer() {
  const prefix = ensureCondaEnvironment("tensorboard-2.1.1", ["tensorboard=2.1.1"]);
  const python = readdirSync(join(prefix, "lib")).find((name) => /^python3\.\d+$/.test(name));
  const archive = join(prefix, "lib", python, "site-packages/tensorboard/webfiles.zip");
  const folder = tempDir();
  execFileSync(join(prefix, "bin/python"), ["-m", "zipfile", "-e", archive, folder]);
  return folder;
}

/** Runs in the page. */
function recordDataRequests() {
  const { open } = XMLHttpRequest.prototype;
  globalThis.openedUrls = [];
  XMLHttpRequest.prototype.open = function (method, url, ...rest) {
    if (String(url).includes("/data?")) globalThis.openedUrls.push(String(url));
    return open.call(this, method, url, ...rest);
  };
}

/** Opens the viewer at the place that the plugin serves it from. Only its data comes from `url`. */
export async function openStockViewer(page, url, query) {
  const folder = unpackViewer();
  const scripts = {
    "polyfill.js": join(root, "node_modules/webcomponents.js/webcomponents-lite.js"),
    "shims.js": join(import.meta.dirname, "stock-viewer-shims.js"),
    "trace_viewer_index.js": join(folder, "trace_viewer_index.js"),
  };
  for (const [name, path] of Object.entries(scripts)) {
    await page.route(`**/${name}`, (route) => route.fulfill({ path }));
  }
  const body = readFileSync(join(folder, "trace_viewer_index.html"), "utf8").replace(
    '<meta charset="utf-8">',
    '$&<script src="polyfill.js"></script><script src="shims.js"></script>',
  );
  await page.route("**/trace_viewer_index.html?*", (route) =>
    route.fulfill({ body, contentType: "text/html" }),
  );

  const trace_data_url = `data?${new URLSearchParams({ tag: "trace_viewer@", ...query })}`;
  const search = new URLSearchParams({ is_streaming: "true", trace_data_url });
  await page.addInitScript(recordDataRequests);
  await page.goto(`${url}data/plugin/profile/trace_viewer_index.html?${search}`);
}

/** Runs in the page. One moment's state, as text, or null while a request is under way. */
function readState() {
  const viewer = document.querySelector("tf-trace-viewer");
  if (!viewer?._traceViewer?.trackView || viewer._isLoading) return null;
  const slices = viewer._model
    .getAllThreads()
    .flatMap(({ parent, tid, sliceGroup }) =>
      sliceGroup.slices.map((s) => ({ pid: parent.pid, tid, startMs: s.start, name: s.title })),
    );
  return JSON.stringify({ slices, endMs: viewer._model.bounds.max, urls: globalThis.openedUrls });
}

/** The slices in the viewer's model, where that ends, and the URLs that it was merged from. */
export async function loadedState(page) {
  return JSON.parse(await (await page.waitForFunction(readState)).jsonValue());
}

export function requestCount(page) {
  return page.evaluate(() => globalThis.openedUrls.length);
}
