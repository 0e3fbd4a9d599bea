/** What all commands share: help, exit statuses, pipes and terminals. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { cliJson, cliPath, runCli, startCli } from "../support/cli.mjs";
import { fixture, root } from "../support/profiles.mjs";
import { tempDir } from "../support/temp.mjs";
import { chromeTrace, regularTrace, slice } from "../support/traces.mjs";

const mlp = fixture("recorded/jax-mlp-train/host0.xplane.pb");
const folder = tempDir();

function saved(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

test("--help and --version go to standard output", async () => {
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  assert.equal((await runCli(["--version"])).stdout, `${version}\n`);
  const help = await runCli(["export", "--help"]);
  assert.deepEqual([help.status, help.stderr], [0, ""]);
  assert.match(help.stdout, /--resolution/);
});

describe("a wrong call exits with 2", { concurrency: 2 }, () => {
  const calls = [
    [[], /Usage/],
    [["infos", mlp], /Did you mean info/],
    [["info"], /missing required argument/],
    [["info", mlp, "--jsno"], /unknown option/],
    [["export", mlp], /--output/],
    [["export", mlp, "-o", "-", "--format", "pdf"], /json, xspace, parquet/],
    [["export", mlp, "-o", "-", "--start-ms", "soon"], /must be a number/],
    [["export", mlp, "-o", "-", "--start-ms", "5", "--end-ms", "1"], /end/],
    [["export", mlp, "-o", "-", "--resolution", "0"], /resolution/],
    [["top", mlp, "--json", "--csv"], /cannot be used with/],
    [["top", mlp, "--track", "no such"], /No track matches/],
    [["info", mlp, "--host", "nobody"], /nobody/],
  ];
  for (const [args, message] of calls) {
    test(args.filter((arg) => arg !== mlp).join(" ") || "no arguments", async () => {
      const { status, stdout, stderr } = await runCli(args);
      assert.deepEqual([status, stdout], [2, ""], stderr);
      assert.match(stderr, message);
    });
  }
});

test("a file that cannot be read exits with 1, in one line that names it", async () => {
  for (const path of [join(folder, "gone.json"), saved("empty.json", ""), tempDir()]) {
    const { status, stdout, stderr } = await runCli(["info", path, "--json"]);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /^tracelane: .*\n$/);
    assert.ok(stderr.includes(path), stderr);
  }
});

test("a repaired file exits with 0, with its note on standard error", async () => {
  const { status, stdout, stderr } = await runCli([
    "info",
    "--json",
    fixture("awkward/cut-inside-a-string.json"),
  ]);
  assert.equal(status, 0);
  assert.match(stderr, /^repair \(cut-off\)/m);
  assert.equal(JSON.parse(stdout).notes[0].code, "cut-off");
});

test("reads standard input, and a pipe by its name", async () => {
  assert.equal((await cliJson(["info", "-", "--json"], { input: readFileSync(mlp) })).events, 3355);
  const script = '"$0" "$1" info --json <(cat "$2")';
  const output = execFileSync("bash", ["-c", script, process.execPath, cliPath, mlp]);
  assert.equal(JSON.parse(output).events, 3355);
});

test("a refused standard input ends the command, though its writer goes on", async () => {
  const child = spawn(process.execPath, [cliPath, "info", "-"], {
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.stdin.on("error", () => {}).write("<!DOCTYPE html><html>".padEnd(1 << 20));
  assert.deepEqual(await once(child, "exit"), [1, null]);
});

test("a closed pipe ends the command quietly", async () => {
  const path = saved("long.json", regularTrace(50_000));
  for (const args of [
    ["export", "-o", "-"],
    ["search", "op", "--limit", "50000"],
  ]) {
    const { child, exited } = startCli([...args, path]);
    child.stdout.once("data", () => child.stdout.destroy());
    const { status, stderr } = await exited;
    assert.deepEqual([status, stderr], [0, ""]);
  }
});

describe("control characters never leave raw", { concurrency: 2 }, () => {
  const hostile = "a\x1b]0;title\x07\x9b2J\x7f\r\u202eb";
  const label = (name) => ({ ph: "M", name, pid: 1, tid: 1, args: { name: hostile } });
  const steps = [0, 1, 2].map((i) => slice(`ProfilerStep#${i}`, 100 * i, 90));
  const events = [...steps, slice(hostile, 1, 80, { cat: "cpu_op" }), slice(hostile, 101, -1)];
  const path = saved(
    `${hostile}.json`,
    chromeTrace([label("process_name"), label("thread_name"), ...events]),
  );
  const calls = [
    ["info", path],
    ["info", path, "--json"],
    ["info", `${path}-gone`],
    ["info", path, "--host", "nobody"],
    ["search", "title", path],
    ["search", "title", path, "--json"],
    ["top", path],
    ["top", path, "--csv"],
    ["export", path, "-o", "-"],
  ];
  for (const args of calls) {
    test(args.map((arg) => arg.replace(path, "FILE")).join(" "), async () => {
      const { stdout, stderr } = await runCli(args);
      assert.match(stdout + stderr, /a\\u001b/);
      assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /\p{Cc}/u);
    });
  }
});

/** Runs a shell line on a terminal of its own, which `script` provides. */
function startOnTerminal(line) {
  const env = {
    ...process.env,
    TERM: "xterm",
    NODE: process.execPath,
    CLI: cliPath,
    MLP: mlp,
    SHELL: "/bin/sh",
  };
  const child = spawn("script", ["-qec", line, "/dev/null"], { cwd: folder, env });
  const terminal = { output: "", exited: once(child, "close") };
  child.stdout.setEncoding("utf8").on("data", (text) => (terminal.output += text));
  return terminal;
}

describe(
  "on a terminal",
  { skip: process.platform !== "linux" && "needs util-linux's script" },
  () => {
    test("a slow load shows its progress, and clears it", async () => {
      execFileSync("mkfifo", [join(folder, "slow")]);
      const terminal = startOnTerminal('"$NODE" "$CLI" top slow');
      const writer = spawn("sh", ["-c", "cat > slow"], { cwd: folder });
      writer.stdin.write("[");
      for (let ts = 0; !terminal.output.includes("reading"); ts++) {
        assert.ok(ts < 3000, terminal.output);
        writer.stdin.write(`${JSON.stringify(slice("op", ts, 1))},`.padEnd(8192));
        await setTimeout(20);
      }
      writer.stdin.end(`${JSON.stringify(slice("op", -5, 1))}]`);
      assert.deepEqual(await terminal.exited, [0, null]);
      assert.match(terminal.output.split("\r\x1b[K").at(-1), /^ *Total .*\r\n.* op\r\n$/);
    });

    test("a binary export is refused", async () => {
      const terminal = startOnTerminal('"$NODE" "$CLI" export "$MLP" --format xspace -o -');
      assert.deepEqual(await terminal.exited, [2, null]);
      assert.match(terminal.output, /binary/);
    });
  },
);
