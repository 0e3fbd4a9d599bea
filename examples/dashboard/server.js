/** node server.js LOGDIR [TARGET]: serves the dashboard on loopback, at PORT or a free port. */

import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, dirname, extname, join, posix, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { startProxy } from "tracelane/capture";

const [logdir = ".", target = "localhost:9999"] = process.argv.slice(2);
const profileName = /(\.xplane\.pb|\.trace|trace.*\.json(\.gz)?)$/;
const packageFolder = dirname(fileURLToPath(import.meta.resolve("tracelane/worker.js")));
const mediaTypes = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** The profiles below a folder of the logdir, at any depth. Links are not followed. */
async function findProfiles(folder = ".") {
  const entries = await readdir(join(logdir, folder), { withFileTypes: true }).catch(() => []);
  const found = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    const path = posix.join(folder, entry.name);
    if (entry.isDirectory()) found.push(...(await findProfiles(path)));
    else if (entry.isFile() && profileName.test(entry.name)) found.push(path);
  }
  return found;
}

const urlOf = (path) => `/profiles/${path.split("/").map(encodeURIComponent).join("/")}`;

/** Each folder that holds profiles is a run. Time stamps in their names put the newest first. */
async function listRuns() {
  const runs = new Map();
  for (const path of await findProfiles()) {
    const folder = posix.dirname(path);
    const name =
      folder === "." ? basename(resolve(logdir)) : folder.replace("plugins/profile/", "");
    if (!runs.has(folder)) runs.set(folder, { name, files: [] });
    // With a path, the viewer treats the files as a folder's, and reads each host once.
    runs.get(folder).files.push({ path: `${name}/${posix.basename(path)}`, data: urlOf(path) });
  }
  return [...runs.values()].sort((a, b) => b.name.localeCompare(a.name));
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
  const profile = (await findProfiles()).find((path) => url === urlOf(path));
  return profile ? join(logdir, profile) : null;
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
await once(server.listen(process.env.PORT ?? 0, "127.0.0.1"), "listening");
const host = `127.0.0.1:${server.address().port}`;
console.log(`http://${host}/`);
