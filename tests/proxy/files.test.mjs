import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { recordsUntilStopped, startMock, XSPACE } from "../capture/support/mock-target.mjs";
import { filesIn, until } from "../capture/support/probes.mjs";
import { runProxy } from "../capture/support/proxy.mjs";
import { tempDir } from "../support/temp.mjs";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const tool = (name, data = "{}") => ({ name: Buffer.from(name), data: Buffer.from(data) });

/** Makes the folder that TensorFlow would, and gives the path of its file. */
function targetPath({ repositoryRoot, sessionId, hostName }) {
  fs.mkdirSync(join(repositoryRoot, sessionId), { recursive: true });
  return join(repositoryRoot, sessionId, `${hostName}.xplane.pb`);
}

const writesOwnFile = { Profile: (request) => (fs.writeFileSync(targetPath(request), XSPACE), {}) };

test("a file that the target writes into a shared logdir is moved to the run", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, writesOwnFile)];
  const { run, hosts } = await proxy.capture({ targets: [mock.address] });
  assert.deepEqual(filesIn(proxy.logdir), [`plugins/profile/${run}/${mock.hostName}.xplane.pb`]);
  assert.deepEqual([hosts[0].bytes, hosts[0].remotePath], [XSPACE.length, null]);
});

test("a file that stays on the target's disk is named exactly", async (t) => {
  const remote = tempDir();
  const [proxy, mock] = [
    await runProxy(t, ["--remote-logdir", remote]),
    await startMock(t, writesOwnFile),
  ];
  const capture = await proxy.start({ targets: [mock.address] });
  const { state, hosts } = await capture.wait();
  assert.equal(state, "done");
  assert.equal(hosts[0].remotePath, join(remote, filesIn(remote)[0]));
  await assert.rejects(capture.download(), (error) => error.message.includes(hosts[0].remotePath));
});

test("a link that the target leaves is not picked up", async (t) => {
  const secret = join(tempDir(), "secret");
  fs.writeFileSync(secret, "secret");
  const mock = await startMock(t, { Profile: (r) => (fs.symlinkSync(secret, targetPath(r)), {}) });
  const { hosts } = await (await runProxy(t)).capture({ targets: [mock.address] });
  assert.deepEqual(hosts[0].files, []);
});

test("tool data is saved beside the profile", async (t) => {
  const toolData = [
    tool("op_profile.json", "[1]"),
    tool("trace"),
    tool("x.tf_stats_helper_result"),
  ];
  const [proxy, mock] = [await runProxy(t), await startMock(t, { Profile: () => ({ toolData }) })];
  const capture = await proxy.start({ targets: [mock.address] });
  const { files } = (await capture.wait()).hosts[0];
  const names = [`${mock.hostName}.op_profile.json`, `${mock.hostName}.trace`];
  assert.deepEqual(
    filesIn(proxy.logdir).map((path) => basename(path)),
    names,
  );
  assert.equal(fs.readFileSync(files[0].path, "utf8"), "[1]");
  assert.deepEqual(
    (await capture.download()).map((file) => file.name),
    [names[1]],
  );
});

test("bad names from a target are refused, and its other data is kept", async (t) => {
  const outer = tempDir();
  const proxy = await runProxy(t, [], { logdir: join(outer, "a/b/logdir") });
  for (const name of ["/../../escaped", "a/b", "..", "a\\b", "a\0b", "", "x".repeat(300)]) {
    const toolData = [tool(name), tool("good.json")];
    const mock = await startMock(t, { Profile: () => ({ toolData, xspace: XSPACE }) });
    const [host] = (await proxy.capture({ targets: [mock.address] })).hosts;
    assert.equal(host.error.code, "bad-name", name);
    assert.equal(host.files.length, 2);
  }
  assert.equal(filesIn(outer).length, 14);
  for (const path of filesIn(outer))
    assert.match(path, /^a\/b\/logdir\/.*(xplane\.pb|good\.json)$/);
});

test("captures in the same second get runs of their own", async (t) => {
  const [proxy, mock] = [
    await runProxy(t),
    await startMock(t, { Profile: () => ({ xspace: XSPACE }) }),
  ];
  await Promise.all([1, 2, 3, 4].map(() => proxy.capture({ targets: [mock.address] })));
  assert.equal(new Set(filesIn(proxy.logdir).map(dirname)).size, 4);
});

test("a file that is already there is never replaced", async (t) => {
  const [proxy, mock] = [await runProxy(t), await startMock(t, recordsUntilStopped())];
  const capture = await proxy.start({ targets: [mock.address], durationMs: 600_000 });
  const path = `plugins/profile/${capture.status.run}/${mock.hostName}.xplane.pb`;
  fs.writeFileSync(join(proxy.logdir, path), "earlier");
  await until(() => mock.calls("Profile").length);
  await capture.stop();
  assert.equal((await capture.wait()).hosts[0].error.code, "write-failed");
  assert.equal(fs.readFileSync(join(proxy.logdir, path), "utf8"), "earlier");
});

test("a write that runs out of room leaves nothing behind", async (t) => {
  const proxy = await runProxy(t, [], { shellPrefix: "ulimit -f 100" });
  const mock = await startMock(t, { Profile: () => ({ xspace: Buffer.alloc(1 << 20) }) });
  const [{ error }] = (await proxy.capture({ targets: [mock.address] })).hosts;
  assert.equal(error.code, "write-failed");
  assert.match(error.message, /File too large/);
  assert.deepEqual(filesIn(proxy.logdir), []);
});

test("a 300 MB reply", async (t) => {
  const xspace = Buffer.alloc(300e6, randomBytes(100_003));
  const mock = await startMock(t, { Profile: () => ({ xspace }) });

  await t.test("is saved and downloaded whole", async (t) => {
    const capture = await (await runProxy(t)).start({ targets: [mock.address] });
    assert.equal((await capture.wait()).hosts[0].bytes, xspace.length);
    const [file] = await capture.download();
    assert.equal(sha256(new Uint8Array(await file.arrayBuffer())), sha256(xspace));
  });

  await t.test("leaves no half file under its name if the proxy is killed", async (t) => {
    const proxy = await runProxy(t);
    const { status } = await proxy.start({ targets: [mock.address] });
    const folder = join(proxy.logdir, "plugins/profile", status.run);
    await until(() => fs.readdirSync(folder).length);
    proxy.child.kill("SIGKILL");
    await proxy.exited;
    for (const name of fs.readdirSync(folder)) {
      const isWhole = fs.statSync(join(folder, name)).size === xspace.length;
      assert.ok(isWhole || /^\..*\.partial$/.test(name), name);
    }
  });
});
