/** The built wheel, installed in a new environment that has no Node on its PATH. */

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { wheelFolder } from "../../../scripts/build/wheel.mjs";
import { ensurePython } from "../../../scripts/setup/conda.mjs";
import { tempDir } from "../../support/temp.mjs";

const home = tempDir();
const python = join(home, "venv/bin/python");
const basePython = ensurePython("python-users");
const env = {
  HOME: home,
  PATH: join(home, "venv/bin"),
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONUTF8: "1",
};

function succeeds(program, args, options) {
  const result = spawnSync(program, args, {
    cwd: home,
    encoding: "utf8",
    ...options,
    env: { ...env, ...options?.env },
  });
  assert.equal(result.status, 0, result.stdout + result.stderr);
  return result.stdout;
}

/** Gives its standard output. */
export const runPython = (args, options) => succeeds(python, args, options);

succeeds(basePython, ["-m", "venv", "--system-site-packages", "--without-pip", "venv"]);
runPython(["-m", "pip", "install", "--no-index", join(wheelFolder, readdirSync(wheelFolder)[0])]);

// The widgets' extensions lie beside the packages that it borrows.
mkdirSync(join(home, "venv/share/jupyter"), { recursive: true });
const extensions = "share/jupyter/labextensions";
symlinkSync(join(basePython, "../..", extensions), join(home, "venv", extensions));

/** Runs a server until the test ends, and gives the first match in what it prints. */
export function startPythonServer(t, args, pattern, cwd = home) {
  const child = spawn(python, args, { cwd, env, detached: true });
  const exited = once(child, "exit");
  // With its children, such as kernels.
  t.after(() => child.exitCode === null && (process.kill(-child.pid, "SIGTERM"), exited));
  let output = "";
  return new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        const match = pattern.exec((output += text));
        if (match) resolve(match);
      });
    }
    exited.then(() => reject(new Error(`It ended before printing ${pattern}: ${output}`)));
  });
}
