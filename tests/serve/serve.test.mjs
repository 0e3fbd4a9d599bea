import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { rawRequest, until } from "../capture/support/probes.mjs";
import { recorded, serve, writeLogdir } from "../routes/support/logdir.mjs";
import { runCli } from "../support/cli.mjs";

const profile = recorded("jax-two-hosts");
const oneRun = () => writeLogdir({ "plugins/profile/r/h.xplane.pb": profile });

async function download(server, url) {
  return Buffer.from(await (await fetch(new URL(url, server.url))).arrayBuffer());
}

test("named files open at once, and viewing needs no proxy", async (t) => {
  const folder = writeLogdir({ "a b#.bin": profile });
  const server = await serve(t, [join(folder, "a b#.bin")], {
    env: { TRACELANE_PROXY: "/absent", XDG_CACHE_HOME: folder },
  });
  assert.match(
    String(await download(server, "")),
    /<meta name="tracelane-catalog" content="api\/catalog">/,
  );
  const { logdir, open, runs } = await server.api("catalog");
  assert.deepEqual([logdir, open[0].path, runs], [null, "a b#.bin", []]);
  assert.deepEqual(await download(server, open[0].url), profile);
  assert.match((await server.api("capture/v1/info")).error.message, /\/absent did not start/);
  assert.equal((await server.cli.stop("SIGINT")).status, 0);
});

test("runs are found at any depth, and new ones appear", async (t) => {
  const logdir = writeLogdir({
    "x/y/plugins/profile/100% ü/h.1.xplane.pb": profile,
    "x/y/plugins/profile/100% ü/h.1.trace.json.gz": "a lossy copy",
    "torch/rank0.json.gz": gzipSync('{"schemaVersion": 1, "traceEvents": []}'),
    "torch/config.json": "{}",
    ".incoming/s/h.xplane.pb": "half",
  });
  const server = await serve(t, [logdir]);
  const hostsByRun = async () => {
    const { runs } = await server.api("catalog");
    return Object.fromEntries(runs.map(({ name, files }) => [name, files.map(({ host }) => host)]));
  };
  assert.deepEqual(await hostsByRun(), { "x/y/100% ü": ["h.1"], torch: ["rank0"] });
  const { files } = (await server.api("catalog")).runs.find(({ name }) => name !== "torch");
  assert.deepEqual(await download(server, files[0].url), profile);

  writeLogdir({ "plugins/profile/new/h.xplane.pb": profile }, logdir);
  await until(async () => (await hostsByRun()).new);
  await until(async () => (await server.json("runs")).includes("new"));
});

test("an empty logdir is explained", async (t) => {
  const logdir = writeLogdir({ "train/events.out.tfevents.1": "" });
  const server = await serve(t, [logdir]);
  const { emptyReason } = await server.api("catalog");
  assert.ok(emptyReason.includes(`No profiles in ${logdir}`));
  assert.match(emptyReason, /train\/events\.out\.tfevents\.1[^]*jax\.profiler\.trace/);
  await server.cli.waitFor(/No profiles in/);
});

test("nothing but the logdir's profiles is served", async (t) => {
  const outer = writeLogdir({
    "logs-private/h.xplane.pb": "secret",
    "logs/r/h.xplane.pb": profile,
    "logs/r/key.json": '{"key": "secret"}',
  });
  symlinkSync(join(outer, "logs-private"), join(outer, "logs/folder"));
  symlinkSync(join(outer, "logs-private/h.xplane.pb"), join(outer, "logs/r/out.xplane.pb"));
  symlinkSync("h.xplane.pb", join(outer, "logs/r/in.xplane.pb"));
  symlinkSync("..", join(outer, "logs/r/loop"));
  const server = await serve(t, [join(outer, "logs")]);

  const { runs } = await server.api("catalog");
  assert.deepEqual(
    runs.flatMap(({ files }) => files.map(({ path }) => path)),
    ["r/h.xplane.pb", "r/in.xplane.pb"],
  );
  for (const path of [
    ...["r/out.xplane.pb", "folder/h.xplane.pb", "r/key.json"].map((file) => `/api/files/${file}`),
    ...["..", "%2e%2e", "r/..%2f.."].map((up) => `/api/files/${up}/logs-private/h.xplane.pb`),
    ...["/../../package.json", "/..%2f..%2fpackage.json", "/api/open/length/x"],
  ]) {
    assert.ok([400, 404].includes((await rawRequest(server.url, path)).status), path);
  }
  assert.equal(
    (await server.get("data", { run: "r", tag: "trace_viewer", host: "out" })).status,
    500,
  );
});

test("stored gzip leaves as it is, unless the client rules that out", async (t) => {
  const stored = gzipSync("[1]");
  const { url } = await serve(t, [writeLogdir({ "r/h.memory_profile.json.gz": stored })]);
  const path = "/data/plugin/profile/data?run=r&tag=memory_profile%23";
  const asStored = await rawRequest(url, path);
  assert.deepEqual([asStored.headers["content-encoding"], asStored.bytes], ["gzip", stored]);
  for (const accepted of ["identity", "br, gzip;q=0"]) {
    const { headers, text } = await rawRequest(url, path, {
      headers: { "accept-encoding": accepted },
    });
    assert.deepEqual([headers["content-encoding"], text], [undefined, "[1]"]);
  }
});

test("it sits behind a reverse proxy", async (t) => {
  const server = await serve(t, [
    oneRun(),
    "--base-path",
    "tools/lane",
    "--allow-host",
    "dash.example",
  ]);
  assert.match(server.url, /\/tools\/lane\/$/);
  assert.deepEqual(await server.json("runs"), ["r"]);
  assert.deepEqual(
    await download(server, (await server.api("catalog")).runs[0].files[0].url),
    profile,
  );
  assert.equal((await rawRequest(server.url, "/tools/lane/main.js")).status, 200);
  assert.equal(
    (await rawRequest(server.url, "/tools/lane?a=1")).headers.location,
    "/tools/lane/?a=1",
  );
  assert.equal((await rawRequest(server.url, "/api/catalog")).status, 404);

  const statusWith = async (headers) =>
    (await rawRequest(server.url, "/tools/lane/api/catalog", { headers })).status;
  assert.equal(await statusWith({ host: "dash.example" }), 200);
  assert.equal(await statusWith({ origin: "https://dash.example" }), 200);
  assert.equal(await statusWith({ host: "other.example" }), 403);
});

test("other origins need the token, except to link to the page", async (t) => {
  const { url } = await serve(t, [oneRun()], { env: { TRACELANE_TOKEN: "chosen" } });
  const other = "http://localhost:1";
  for (const headers of [
    { origin: other },
    { referer: other },
    { "sec-fetch-site": "same-site" },
  ]) {
    for (const path of [
      "/api/catalog",
      "/api/capture/v1/info",
      "/data/plugin/profile/capture_profile",
    ]) {
      assert.equal((await rawRequest(url, path, { headers })).status, 401, path);
    }
    assert.equal((await rawRequest(url, "/", { headers })).status, 200);
  }
  const headers = { origin: other, authorization: "Bearer chosen" };
  const shared = await rawRequest(url, "/data/plugin/profile/runs", { headers });
  assert.deepEqual([shared.text, shared.headers["access-control-allow-origin"]], ['["r"]', "*"]);
});

test("on another interface, the printed URL's token is needed", async (t) => {
  // A spelling of 127.0.0.1 that the guard does not take for loopback.
  const { url } = await serve(t, [oneRun(), "--host", "127.1"]);
  const statusWith = async (headers) => (await rawRequest(url, "/api/catalog", { headers })).status;
  assert.equal(await statusWith({}), 401);
  assert.equal((await rawRequest(url, "/?token=guess")).headers["set-cookie"], undefined);
  const [cookie] = (await rawRequest(url, `/${new URL(url).search}`)).headers[
    "set-cookie"
  ][0].split(";");
  assert.equal(await statusWith({ cookie }), 200);
  assert.equal(await statusWith({ cookie, origin: "http://127.0.0.1:1" }), 401);
});

test("wrong calls are explained", async (t) => {
  const { port } = new URL((await serve(t, [])).url);
  for (const [args, status, message] of [
    [["absent"], 1, /no file or folder at absent/],
    [[oneRun(), oneRun()], 2, /one logdir/],
    [["--plugin-api", "new"], 2, /current, old/],
    [["--base-path", "/a/:b"], 2, /base-path/],
    [["--port", port], 1, /EADDRINUSE.*--port/],
  ]) {
    const result = await runCli(["serve", ...args]);
    assert.equal(result.status, status, result.stderr);
    assert.match(result.stderr, message);
  }
});
