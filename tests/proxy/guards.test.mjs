/**
 * Addresses that stand for "elsewhere" here are unusual spellings of 127.0.0.1, which the guards do
 * not take for loopback. So even a broken guard could reach nothing but the test's own servers.
 */

import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "tracelane/capture";
import { recordsUntilStopped, startMock, XSPACE } from "../capture/support/mock-target.mjs";
import { rawRequest, until } from "../capture/support/probes.mjs";
import { runProxy } from "../capture/support/proxy.mjs";

const methods = { Profile: () => ({ xspace: XSPACE }), GetSessionToolData: () => ({}) };

async function statusWith({ url }, headers) {
  return (await rawRequest(url, "/v1/info", { headers })).status;
}

test("it listens on loopback, and answers only to names that it knows", async (t) => {
  const proxy = await runProxy(t, ["--allow-host", "Dash.example"]);
  assert.match(proxy.url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  for (const host of ["localhost:1", "[::1]:1", "dash.example"]) {
    assert.equal(await statusWith(proxy, { host }), 200, host);
  }
  for (const host of ["other.example", "localhost.other.example", "127.0.0.1.other.example:80"]) {
    assert.equal(await statusWith(proxy, { host, authorization: `Bearer ${proxy.token}` }), 403);
  }
});

test("other origins need the token", async (t) => {
  const proxy = await runProxy(t);
  assert.equal(await statusWith(proxy, { origin: new URL(proxy.url).origin }), 200);
  const bearer = (token) => ({ authorization: `Bearer ${token}` });
  for (const foreign of [
    { origin: "http://localhost:1" },
    { origin: "null" },
    { "sec-fetch-site": "cross-site" },
  ]) {
    assert.equal(await statusWith(proxy, foreign), 401);
    assert.equal(await statusWith(proxy, { ...foreign, ...bearer("x".repeat(48)) }), 401);
    assert.equal(await statusWith(proxy, { ...foreign, ...bearer(proxy.token) }), 200);
  }
  const headers = { origin: "http://localhost:1" };
  const preflight = await rawRequest(proxy.url, "/v1/captures", { method: "OPTIONS", headers });
  assert.match(preflight.headers["access-control-allow-headers"], /Authorization/);
});

test("everybody needs the token on another interface, or when told so", async (t) => {
  for (const flag of ["--host=127.1", "--require-token"]) {
    const proxy = await runProxy(t, [flag], { env: { TRACELANE_PROXY_TOKEN: "chosen" } });
    await assert.rejects(connect(proxy.url).info(), { code: "unauthorized" });
    assert.equal((await connect(proxy.url, { token: "chosen" }).info()).logdir, proxy.logdir);
  }
});

test("beyond loopback it dials only the targets allowed at start", async (t) => {
  const [allowed, other] = [await startMock(t, methods), await startMock(t, methods)];
  const elsewhere = ({ port }) => `[::ffff:127.0.0.1]:${port}`;
  const proxy = await runProxy(t, ["--allow-target", elsewhere(allowed)]);
  const [target, refusal] = [
    elsewhere(other),
    { code: "target-not-allowed", message: /--allow-target/ },
  ];

  await assert.rejects(proxy.start({ targets: [elsewhere(allowed), target] }), refusal);
  await assert.rejects(proxy.monitor({ target }), refusal);
  await assert.rejects(proxy.sessions(target), refusal);
  await assert.rejects(proxy.toolData({ target, run: "r", tool: "t" }), refusal);
  assert.deepEqual([...other.calls("Profile"), ...allowed.calls("Profile")], []);
  assert.equal((await proxy.capture({ targets: [elsewhere(allowed)] })).state, "done");
});

test("a request cannot name key files", async (t) => {
  const { address } = await startMock(t, methods);
  const proxy = await runProxy(t, ["--allow-target", `grpc+ssl://${address}?root_certificates=a`]);
  for (const target of [
    `grpc+ssl://${address}?root_certificates=b`,
    `grpc+google://${address}?credentials=a`,
  ]) {
    await assert.rejects(proxy.start({ targets: [target] }), {
      message: /cannot name certificate/,
    });
  }
  await assert.rejects(
    proxy.start({ targets: [`grpc+google://${address}`] }),
    /names no credentials/,
  );
});

test("names in a request cannot leave their folder", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, methods)];
  const query = { target: mock.address, run: "r", tool: "t" };
  for (const bad of [{ run: "../r" }, { run: "/r" }, { tool: "a/b" }, { host: ".." }]) {
    await assert.rejects(proxy.toolData({ ...query, ...bad }), { code: "bad-name" });
  }
  await assert.rejects(proxy.start({ targets: [mock.address], workers: ["a/b"] }), {
    code: "bad-name",
  });
  assert.deepEqual(mock.calls("GetSessionToolData"), []);

  const { id, run, hosts } = await proxy.capture({ targets: [mock.address] });
  const download = (path, headers) =>
    rawRequest(proxy.url, `/v1/captures/${id}/files/${path}`, { headers });
  const { name } = hosts[0].files[0];
  assert.deepEqual(
    (await download(`${run}/${name}`, { range: "bytes=900-999,5-6" })).bytes,
    XSPACE,
  );
  for (const path of [`${run}/../${run}/${name}`, `${run}/..%2F${run}%2F${name}`]) {
    assert.equal((await download(path)).status, 404);
  }
});

test("bodies are limited, however they are sent", async (t) => {
  const { url } = await runProxy(t);
  const post = async (headers, body) =>
    (await rawRequest(url, "/v1/captures", { method: "POST", headers, body })).status;
  assert.equal(await post({ "content-length": 65 * 1024 }), 413);
  assert.equal(await post({ "transfer-encoding": "chunked" }), 413);
  assert.equal(await post({ "content-encoding": "gzip" }), 413);
  assert.equal(await post({}, "not JSON"), 400);
  assert.equal(await post({}, `{"x":${"[".repeat(30_000)}${"]".repeat(30_000)}}`), 400);
});

test("running captures are limited", async (t) => {
  const proxy = await runProxy(t, ["--max-captures", "1"]);
  const mock = await startMock(t, recordsUntilStopped());
  const first = await proxy.start({ targets: [mock.address] });
  await assert.rejects(proxy.start({ targets: [mock.address] }), { code: "too-many" });
  await until(() => mock.calls("Profile").length);
  await first.stop();
  await first.wait();
  assert.equal((await proxy.capture({ targets: [mock.address] })).state, "done");
});

test("slow queries are limited, and leave room for polls", async (t) => {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  const [proxy, mock] = [await runProxy(t), await startMock(t, { Monitor: () => answered })];
  const pending = Array.from({ length: 16 }, () => proxy.monitor({ target: mock.address }));
  await until(() => mock.calls("Monitor").length === 16);
  await assert.rejects(proxy.monitor({ target: mock.address }), { code: "too-many" });
  assert.deepEqual(await proxy.captures(), []);
  answer({});
  await Promise.all(pending);
});

test("a port that is taken is an error", async (t) => {
  const { port } = new URL((await runProxy(t)).url);
  await assert.rejects(runProxy(t, ["--port", port]), /Cannot listen on 127\.0\.0\.1/);
});
