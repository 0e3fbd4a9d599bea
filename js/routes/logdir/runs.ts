/** Groups the files of a logdir into runs: one for each folder that holds profiles. */

import type { LogdirFile } from "../types.js";
import { type FileRole, roleOf } from "./file-names.js";

export type RunFile = LogdirFile & FileRole;

export interface Run {
  name: string;
  /** Relative to the logdir. Empty for the logdir itself. */
  folder: string;
  files: RunFile[];
}

/** Best first. A host's later kinds are lossy copies of its earlier ones. */
const TIMELINE_KINDS = ["xspace", "trace", "json"];

function compareText(a: string, b: string): number {
  return a.localeCompare(b, "en", { numeric: true });
}

function runName(folder: string): string {
  return folder.replace(/(^|\/)plugins\/profile\/(?=[^/]+$)/, "$1") || ".";
}

/** Sorted by name, descending, which puts the newest time stamp first. */
export function groupRuns(files: readonly LogdirFile[]): Run[] {
  const byFolder = new Map<string, Run>();
  for (const file of files) {
    const slash = file.path.lastIndexOf("/");
    const role = roleOf(file.path.slice(slash + 1));
    if (!role) continue;
    const folder = file.path.slice(0, Math.max(slash, 0));
    const run = byFolder.get(folder) ?? { name: runName(folder), folder, files: [] };
    run.files.push({ ...file, ...role });
    byFolder.set(folder, run);
  }

  const runs = [...byFolder.values()];
  for (const run of runs) {
    run.files.sort((a, b) => compareText(a.host, b.host) || compareText(a.path, b.path));
    // `x` and `plugins/profile/x` would share a name.
    if (run.name !== run.folder && byFolder.has(run.name)) run.name = run.folder;
  }
  return runs.sort((a, b) => (a.name < b.name ? 1 : -1));
}

/** One file for each host that has a timeline. */
export function timelinesOf(run: Run): RunFile[] {
  const best = new Map<string, RunFile>();
  for (const kind of TIMELINE_KINDS) {
    for (const file of run.files) {
      if (file.kind === kind && !best.has(file.host)) best.set(file.host, file);
    }
  }
  return run.files.filter((file) => best.get(file.host) === file);
}

export function resultsOf(run: Run, tool: string): RunFile[] {
  return run.files.filter((file) => file.tool === tool);
}
