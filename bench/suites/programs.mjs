/** Real PyTorch programs on the CPU: predict a change, make it, and record again. */

import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { open } from "tracelane";
import { ensurePython } from "../../scripts/setup/conda.mjs";
import { root } from "../../scripts/setup/paths.mjs";
import { ScriptError } from "../../scripts/setup/process.mjs";
import { settings } from "../harness/race.mjs";
import { figure, heading, line } from "../harness/report.mjs";
import { median } from "../harness/timing.mjs";

/** @typedef {import("tracelane").WhatIfOptions} Change */
/** @typedef {{label: string, file: string, ranks: number, change: Change}} Program */

/** @type {Program[]} */
const PROGRAMS = [
  {
    label: "A slow loader, with input free",
    file: "slow_loader.py",
    ranks: 1,
    change: { free: ["input"] },
  },
  {
    label: "A transformer, with FeedForward at half its time",
    file: "transformer.py",
    ranks: 1,
    change: { scale: { FeedForward: 0.5 } },
  },
  {
    label: "DDP on two ranks, with the late one on time",
    file: "late_rank.py",
    ranks: 2,
    change: { free: ["late-rank"] },
  },
];

/** @type {(program: Program, folder: string, flags: string[]) => Promise<void>} */
async function record({ file, ranks }, folder, flags) {
  const python = ensurePython("pytorch");
  const args = ["-B", join(root, "bench/programs", file), folder, ...flags];
  // A rank whose peer has failed would wait for it for half an hour.
  const stop = new AbortController();
  const options = { env: { ...process.env, OMP_NUM_THREADS: "1" }, signal: stop.signal };
  try {
    await Promise.all(
      Array.from({ length: ranks }, (_, rank) =>
        promisify(execFile)(python, [...args, `--rank=${rank}`], options),
      ),
    );
  } catch (error) {
    stop.abort();
    throw new ScriptError(String(error));
  }
}

/**
 * The typical step of a new recording, as it was and under the change.
 * @type {(program: Program, flags: string[], change: Change) => Promise<[number, number]>}
 */
async function recordAndPredict(program, flags, change) {
  const folder = mkdtempSync(join(tmpdir(), "tracelane-program-"));
  try {
    await record(program, folder, flags);
    const trace = await open(folder);
    const { baselineMs, predictedMs, declined } = await trace
      .whatIf(change)
      .finally(() => trace.close());
    if (predictedMs === null) throw new ScriptError(`${program.file}: ${declined}`);
    return [baselineMs, predictedMs];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function run() {
  heading("The typical step of a PyTorch program, ms");
  for (const program of PROGRAMS) {
    const rounds = [];
    for (let round = 0; round < settings.rounds; round++) {
      const [beforeMs, predictedMs] = await recordAndPredict(program, [], program.change);
      const [measuredMs] = await recordAndPredict(program, ["--changed"], {});
      rounds.push({ beforeMs, predictedMs, measuredMs });
    }
    const beforeMs = median(rounds.map((round) => round.beforeMs));
    const predictedMs = median(rounds.map((round) => round.predictedMs));
    const measuredMs = median(rounds.map((round) => round.measuredMs));
    const error = `${figure(100 * (predictedMs / measuredMs - 1))}%`;
    const times = `${figure(beforeMs)} before, ${figure(predictedMs)} predicted`;
    line(program.label, `${times}, ${figure(measuredMs)} measured (error ${error})`);
  }
}
