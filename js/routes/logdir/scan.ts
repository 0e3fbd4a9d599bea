/** Finds the profiles in a folder on disk. It never leaves that folder. Node only. */

import { readdir, realpath, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import type { LogdirFile } from "../types.js";
import { mayBeProfile, roleOf } from "./file-names.js";
import { RunFinder } from "./run-finder.js";
import type { Run } from "./runs.js";

export interface DiskFile extends Required<LogdirFile> {
  /** The real path. */
  data: string;
}

export interface Scan {
  /** Newest first, and all their files. */
  runs: Run[];
  files: DiskFile[];
  folders: number;
  /** Paths in the logdir: files that are no profiles, links that leave it, what cannot be read. */
  others: string[];
  outsideLinks: string[];
  unreadable: string[];
}

/** A scan slower than this is reused for a while, so that polls cannot keep a large disk busy. */
const SLOW_SCAN_MS = 1000;
const SLOW_SCAN_REUSE = 3;

function isWorthListing(fileName: string): boolean {
  return mayBeProfile(fileName) || roleOf(fileName) !== null;
}

export class LogdirScanner {
  readonly path: string;
  #scan: Promise<Scan> | null = null;
  #reuseUntilMs = 0;
  readonly #finder = new RunFinder();

  constructor(path: string) {
    this.path = resolve(path);
  }

  scan(): Promise<Scan> {
    if (this.#scan && performance.now() < this.#reuseUntilMs) return this.#scan;
    this.#reuseUntilMs = Infinity;
    this.#scan = this.#scanNow();
    return this.#scan;
  }

  /** The profile at a path relative to the logdir, if a scan lists it and it has not become a link. */
  async find(path: string): Promise<DiskFile | undefined> {
    const file = (await this.scan()).files.find((listed) => listed.path === path);
    return file && (await realpath(file.data).catch(() => null)) === file.data ? file : undefined;
  }

  async #scanNow(): Promise<Scan> {
    const startMs = performance.now();
    const scan: Scan = {
      runs: [],
      files: [],
      folders: 0,
      others: [],
      outsideLinks: [],
      unreadable: [],
    };
    const root = await realpath(this.path).catch(() => this.path);
    await this.#visitFolder(root, "", scan).catch(() => scan.unreadable.push("."));
    const walkMs = performance.now() - startMs;
    try {
      scan.runs = await this.#finder.find(scan.files);
    } finally {
      this.#reuseUntilMs = walkMs > SLOW_SCAN_MS ? startMs + (1 + SLOW_SCAN_REUSE) * walkMs : 0;
    }
    const inRuns = new Set(scan.runs.flatMap(({ files }) => files.map(({ path }) => path)));
    for (const { path } of scan.files) if (!inRuns.has(path)) scan.others.push(path);
    return { ...scan, files: scan.files.filter(({ path }) => inRuns.has(path)) };
  }

  async #visitFolder(root: string, folder: string, scan: Scan): Promise<void> {
    const entries = await readdir(join(root, folder), { withFileTypes: true });
    scan.folders++;
    for (const entry of entries) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      try {
        if (entry.isDirectory()) await this.#visitFolder(root, path, scan);
        else if (entry.isFile() && !isWorthListing(entry.name)) scan.others.push(path);
        else await this.#visitFile(root, path, entry.name, scan);
      } catch {
        scan.unreadable.push(path);
      }
    }
  }

  async #visitFile(root: string, path: string, name: string, scan: Scan): Promise<void> {
    const data = await realpath(join(root, path));
    if (!(data + sep).startsWith(join(root, sep))) {
      scan.outsideLinks.push(path);
      return;
    }
    const status = await stat(data);
    // A link to a folder of the logdir shows nothing that the walk does not find anyway.
    if (!status.isFile()) return;
    const file = { path, data, sizeBytes: status.size, modifiedMs: Math.floor(status.mtimeMs) };
    if (isWorthListing(name)) scan.files.push(file);
    else scan.others.push(path);
  }
}
