/** A logdir's runs as the routes use them. The engine says which files make a run: see run-finder.ts. */

import type { TraceFormat } from "../../engine/index.js";
import type { LogdirFile } from "../types.js";
import type { FileRole } from "./file-names.js";

export interface RunFile extends LogdirFile, Omit<FileRole, "kind"> {
  kind: FileRole["kind"] | TraceFormat | "unreadable";
  /** For a profile: its name without extensions, which also names its host. */
  stem?: string;
  /** A profile whose events no other file of the run has. */
  isTimeline?: boolean;
}

export interface Run {
  name: string;
  /** Other names that it answers to: those of the folders that it lies in. */
  aliases: string[];
  /** Relative to the logdir. Empty for the logdir itself. */
  folder: string;
  files: RunFile[];
}

/** In rank order. A host that was recorded more than once has several. */
export function timelinesOf(run: Run): RunFile[] {
  return run.files.filter(({ isTimeline }) => isTimeline);
}

export function resultsOf(run: Run, tool: string): RunFile[] {
  return run.files.filter((file) => file.tool === tool);
}

/** The programs that have files of their own. XProf marks a run without any by a file too. */
export function modulesOf(run: Run): RunFile[] {
  return run.files.filter(({ kind, host }) => kind === "module" && host !== "NO_MODULE");
}
