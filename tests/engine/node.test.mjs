import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as tracelane from "tracelane";
import { fixture, root } from "../support/profiles.mjs";
import { serveFolders } from "../support/static-server.mjs";
import { tempDir } from "../support/temp.mjs";
import { cases, largeGzip } from "./cases.mjs";

const server = await serveFolders({ "/": root });
after(() => server.close());

const context = {
  ...tracelane,
  url: (path) => server.url + path,
  crashingWorker: new URL("./crashing-worker.node.mjs", import.meta.url),
};
for (const [name, { run, expected }] of Object.entries(cases)) {
  test(name, async () => assert.deepEqual(await run(context), expected));
}

const mlp = fixture("recorded/jax-mlp-train/host0.xplane.pb");

async function infoOf(source, options) {
  const trace = await tracelane.open(source, options);
  await trace.close();
  return trace.info;
}

test("opens a path, a file: URL and a Blob that is backed by a file", async () => {
  for (const source of [mlp, pathToFileURL(mlp), await fs.openAsBlob(mlp)]) {
    assert.equal((await infoOf(source)).events, 3355);
  }
});

test("opens a large gzip file from disk, whole or cut off", async () => {
  const path = join(tempDir(), "large.json.gz");
  const whole = await largeGzip();
  fs.writeFileSync(path, whole);
  assert.equal((await infoOf(path)).events, 120_000);
  fs.writeFileSync(path, whole.subarray(0, whole.length - 1000));
  const { events, notes } = await infoOf(path);
  assert.ok(events > 119_000 && events < 120_000);
  assert.equal(notes[0].code, "cut-off");
});

test("opens the newest run of a logdir, or the one asked for", async () => {
  const logdir = tempDir();
  const runs = { "2025_01_02_00_00_00": "jax-two-hosts", "2025_01_01_00_00_00": "jax-mlp-train" };
  for (const [run, name] of Object.entries(runs)) {
    fs.cpSync(fixture("recorded", name), join(logdir, "plugins/profile", run), { recursive: true });
  }
  fs.symlinkSync(logdir, join(logdir, "loop"));

  const newest = await infoOf(logdir);
  assert.equal(newest.events, 3042);
  assert.equal(newest.runs.length, 2);
  assert.ok(newest.notes.some(({ code }) => code === "run-chosen"));
  assert.equal((await infoOf(logdir, { run: newest.runs[1].name })).events, 3355);
});

test("says which path is not there", async () => {
  const path = join(tempDir(), "gone.json");
  await assert.rejects(tracelane.open(path), { code: "not-found", file: path });
});

test("says so when the worker's script is not there", async () => {
  const assets = { worker: join(tempDir(), "worker.js") };
  await assert.rejects(tracelane.open(mlp, { assets }), /worker\.js/);
});

test("lets a script end that forgets to close its trace", () => {
  const script = `import { open } from "tracelane";
    console.log((await (await open(process.argv[1])).search("checkpoint")).total);`;
  const args = ["--input-type=module", "--eval", script, mlp];
  assert.equal(
    execFileSync(process.execPath, args, { cwd: root, timeout: 60_000 }).toString(),
    "1\n",
  );
});
