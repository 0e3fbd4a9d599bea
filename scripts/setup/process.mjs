/** Running other programs, and failing with a message instead of a stack trace. */

import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { root } from "./paths.mjs";

/** A failure whose message says all that the reader needs. */
export class ScriptError extends Error {}

/** @param {string} message */
export function say(message) {
  console.error(`» ${message}`);
}

/**
 * The full path of a program on PATH, or null.
 * @param {string} name
 */
export function which(name, path = process.env.PATH ?? "") {
  for (const folder of path.split(delimiter)) {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return join(folder, name);
    } catch {
      continue;
    }
  }
  return null;
}

/** @typedef {{cwd?: string, env?: NodeJS.ProcessEnv, quiet?: boolean}} RunOptions */

/**
 * Runs a program to its end. Its output goes to standard error, which leaves standard output to
 * results; with `quiet`, it is shown only on failure.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 */
export function run(program, args, { cwd = root, env, quiet = false } = {}) {
  const result = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: quiet ? "pipe" : ["inherit", 2, 2],
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  if (result.status === 0) return;
  if (quiet) console.error(result.stdout ?? "", result.stderr ?? "");
  const cause = result.error?.message ?? result.signal ?? `exit status ${result.status}`;
  throw new ScriptError(`${[program, ...args].join(" ").slice(0, 300)} failed (${cause})`);
}

/**
 * A program's standard output, or null if it is missing or fails.
 * @param {string} program
 * @param {string[]} args
 */
export function outputOf(program, args) {
  const result = spawnSync(program, args, { cwd: root, encoding: "utf8", maxBuffer: Infinity });
  return result.status === 0 ? result.stdout.trim() : null;
}

/** @param {() => unknown} script */
export async function main(script) {
  try {
    await script();
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    console.error(`error: ${error.message}`);
    process.exitCode = 1;
  }
}
