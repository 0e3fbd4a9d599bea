/** node server.js LOGDIR [TARGET]: serves the dashboard on loopback, at PORT or a free port. */

import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { startProxy } from "tracelane/capture";

const [logdir = ".", target = "localhost:9999"] = process.argv.slice(2);
const runsFolder = join(logdir, "plugins/profile");
const packageFolder = dirname(fileURLToPath(import.meta.resolve("tracelane/worker.js")));
const mediaTypes = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Each run with the addresses of its profiles, newest first. */
async function listRuns() {
  const runs = [];
  for (const name of await readdir(runsFolder).catch(() => [])) {
    const files = await readdir(join(runsFolder, name)).catch(() => []);
    const urls = files
      .filter((file) => /(xplane\.pb|trace\.json(\.gz)?)$/.test(file))
      .map((file) => `/profiles/${encodeURIComponent(name)}/${encodeURIComponent(file)}`);
    if (urls.length > 0) runs.push({ name, urls });
  }
  return runs.sort((a, b) => b.name.localeCompare(a.name));
}

async function captureRun() {
  const proxy = await startProxy({ logdir, allowTargets: [target] });
  try {
    const capture = await proxy.start({ targets: [target], durationMs: 1000 });
    const { state, run, hosts } = await capture.wait();
    if (state !== "done") throw new Error(`${hosts[0].error.message} ${hosts[0].error.advice}`);
    return { run };
  } finally {
    await proxy.close();
  }
}

/** Only a listed file has a path, so a request cannot name any other. */
async function pathOf(url) {
  if (url === "/" || url === "/page.js") {
    return join(import.meta.dirname, url === "/" ? "index.html" : "page.js");
  }
  const asset = (await readdir(packageFolder)).find((name) => url === `/tracelane/${name}`);
  if (asset) return join(packageFolder, asset);
  const isProfile = (await listRuns()).some(({ urls }) => urls.includes(url));
  return isProfile ? join(runsFolder, decodeURIComponent(url.slice("/profiles/".length))) : null;
}

async function answer({ method, url, headers }) {
  // Pages of other sites must neither read profiles nor start captures.
  const isOwn = headers.host === host && (!headers.origin || headers.origin === `http://${host}`);
  if (!isOwn) return [403, "text/plain", "Forbidden"];
  if (url === "/runs") return [200, "application/json", JSON.stringify(await listRuns())];
  if (url === "/capture" && method === "POST") {
    return [200, "application/json", JSON.stringify(await captureRun())];
  }
  const path = await pathOf(url);
  if (!path) return [404, "text/plain", "Not found"];
  return [200, mediaTypes[extname(path)] ?? "application/octet-stream", await readFile(path)];
}

const server = createServer(async (request, response) => {
  const [status, type, body] = await answer(request).catch((e) => [500, "text/plain", e.message]);
  response.writeHead(status, { "content-type": type }).end(body);
});
await new Promise((resolve) => server.listen(process.env.PORT ?? 0, "127.0.0.1", resolve));
const host = `127.0.0.1:${server.address().port}`;
console.log(`http://${host}/`);
