/** Logdirs and requests for the tests of the routes and of `tracelane serve`. */

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createRoutes } from "tracelane/routes";
import { startCli } from "../../support/cli.mjs";
import { fixture } from "../../support/profiles.mjs";
import { tempDir } from "../../support/temp.mjs";

export function recorded(run, host = "host0") {
  return readFileSync(fixture("recorded", run, `${host}.xplane.pb`));
}

/** Writes files, given as content by path, and gives their folder. */
export function writeLogdir(files, logdir = tempDir()) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(logdir, path)), { recursive: true });
    writeFileSync(join(logdir, path), content);
  }
  return logdir;
}

function clientOf(base, send) {
  const get = (route, query = {}, init = {}) =>
    send(new Request(`${base}data/plugin/profile/${route}?${new URLSearchParams(query)}`, init));
  async function json(route, query) {
    const reply = await get(route, query);
    const text = await reply.text();
    assert.equal(reply.status, 200, text);
    assert.match(reply.headers.get("content-type"), /^application\/json/);
    return JSON.parse(text);
  }
  return { get, json };
}

/** Routes with no server, which close with the test `t`. */
export function routesOver(t, logdir, options) {
  const routes = createRoutes({ logdir, ...options });
  t.after(() => routes.close());
  return { ...routes, ...clientOf("http://localhost/", routes.fetch) };
}

/** Runs `tracelane serve` until the test `t` ends. */
export async function serve(t, args, options) {
  const cli = startCli(["serve", "--port", "0", ...args], options);
  t.after(() => cli.stop());
  const [url] = await cli.waitFor(/http:\S+(?=\n)/);
  const api = async (path) => (await fetch(new URL(`api/${path}`, url))).json();
  return { cli, url, api, ...clientOf(url, fetch) };
}
