/** Snapshots that Python's own pickle module writes. */

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ensurePython } from "../../../scripts/setup/conda.mjs";
import { root } from "../../support/profiles.mjs";
import { tempDir } from "../../support/temp.mjs";

export const MIB = 2 ** 20;
/** When the simulated loop starts, in Unix microseconds. */
export const START_US = 1_790_000_000_000_000;

export function python(args, options) {
  return execFileSync(ensurePython("jax"), ["-B", ...args], { maxBuffer: 2 ** 28, ...options });
}

/** A simulated training loop. Gives its path and what is true of it. */
export function training(flags = "", path = join(tempDir(), "snapshot.pickle")) {
  const writer = join(root, "bench/simulate/write_snapshot.py");
  return { path, ...JSON.parse(python([writer, path, ...flags.split(" ").filter(Boolean)])) };
}

/** The pickle of a Python expression. */
export function pickled(expression, protocol = 4) {
  const script = `import collections, os, pickle, sys; sys.stdout.buffer.write(pickle.dumps(${expression}, ${protocol}))`;
  return python(["-c", script]);
}
