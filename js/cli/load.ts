/** Opening the profiles that a command names. */

import type { Command } from "commander";
import { Readable } from "node:stream";
import { open, type Trace, TracelaneError } from "../engine/index.js";
import { collect, parseCount, parseNumber, parsePositiveCount } from "./flags.js";
import { applyHardwareFlags, type HardwareFlags } from "./hardware-flags.js";
import { ProgressBar } from "./progress-bar.js";
import { printNotes } from "./report.js";

export const PATHS_HELP = "profiles, folders, archives or URLs; - is standard input";

export interface LoadFlags extends HardwareFlags {
  run?: string;
  host?: string[];
  loadStartMs?: number;
  loadEndMs?: number;
  maxMemoryMib?: number;
  residentMib?: number;
  threads?: number;
}

/** Call it after adding the command's own flags: these get a heading of their own in the help. */
export function addLoadFlags(command: Command): Command {
  return command
    .optionsGroup("Loading:")
    .option("--run <name>", "the run of a logdir or archive (default: the newest)")
    .option("--host <name>", "load only this host; repeatable", collect)
    .option("--load-start-ms <ms>", "load only from this time on, to save memory", parseNumber)
    .option("--load-end-ms <ms>", "load only up to this time", parseNumber)
    .option("--max-memory-mib <n>", "fail rather than use more memory than this", parseCount)
    .option("--resident-mib <n>", "page events to disk past this (default: 2048)", parseNumber)
    .option("--threads <n>", "how many decode (default: one a core)", parsePositiveCount);
}

function sourceOf(path: string) {
  if (path !== "-") return path;
  return { path: "stdin", data: Readable.toWeb(process.stdin) as ReadableStream<Uint8Array> };
}

/** The engine sees only the files of a folder, so it cannot name a folder that has no profile. */
function blame(paths: readonly string[], error: unknown): never {
  if (!(error instanceof TracelaneError) || error.code !== "no-profile" || error.file) throw error;
  throw new TracelaneError(error.code, error.message, { file: paths.join(", ") });
}

/** Opens the paths as one trace with a progress bar, prints its notes, and closes it after `use`. */
export async function withTrace<Result>(
  paths: readonly string[],
  flags: LoadFlags,
  use: (trace: Trace) => Promise<Result>,
): Promise<Result> {
  const bar = new ProgressBar();
  const trace = await open(paths.map(sourceOf), {
    run: flags.run,
    hosts: flags.host,
    startMs: flags.loadStartMs,
    endMs: flags.loadEndMs,
    maxMemoryBytes: flags.maxMemoryMib === undefined ? undefined : flags.maxMemoryMib * 2 ** 20,
    residentBytes: flags.residentMib === undefined ? undefined : flags.residentMib * 2 ** 20,
    threads: flags.threads,
    onProgress: (progress) => bar.showLoad(progress),
  })
    .catch((error: unknown) => blame(paths, error))
    .finally(() => bar.clear());
  try {
    printNotes(trace.info.notes);
    await applyHardwareFlags(trace, flags);
    return await use(trace);
  } finally {
    await trace.close();
  }
}
