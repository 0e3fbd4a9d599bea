/** Runs the built command line as a user would. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { join } from "node:path";
import { root } from "./profiles.mjs";

export const cliPath = join(root, "dist/node/cli.js");

/**
 * Starts `tracelane ARGS`. `exited` gives `{status, signal, stdout, stderr, bytes}`, where `bytes`
 * is standard output undecoded; `waitFor(regexp)` gives its first match in either stream.
 */
export function startCli(args, { cwd, env, input, cli = cliPath } = {}) {
  const child = spawn(process.execPath, [cli, ...args], { cwd, env: { ...process.env, ...env } });
  const chunks = [];
  let stderr = "";
  child.stdout.on("data", (chunk) => chunks.push(chunk));
  child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  child.stdin.on("error", () => {}).end(input);

  const exited = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status, signal) => {
      const bytes = Buffer.concat(chunks);
      resolve({ status, signal, stdout: bytes.toString(), stderr, bytes });
    });
  });
  const waitFor = (pattern) =>
    new Promise((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(Buffer.concat(chunks).toString()) ?? pattern.exec(stderr);
        if (match) resolve(match);
      };
      child.stdout.on("data", look);
      child.stderr.on("data", look);
      look();
      exited.then(() => reject(new Error(`Exited before printing ${pattern}: ${stderr}`)), reject);
    });
  const stop = (signal = "SIGTERM") => {
    child.kill(signal);
    return exited;
  };
  return { child, exited, waitFor, stop };
}

/** Runs `tracelane ARGS` to its end. */
export function runCli(args, options) {
  return startCli(args, options).exited;
}

/** The parsed output of a command that must succeed. */
export async function cliJson(args, options) {
  const { status, stdout, stderr } = await runCli(args, options);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}
