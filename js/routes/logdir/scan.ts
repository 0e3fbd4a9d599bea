/** Finds the profiles in a folder on disk. It never leaves that folder. Node only. */

import { open, readdir, realpath, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { constants, gunzipSync } from "node:zlib";
import type { LogdirFile } from "../types.js";
import { roleOf } from "./file-names.js";

export interface DiskFile extends Required<LogdirFile> {
  /** The real path. */
  data: string;
}

export interface Scan {
  files: DiskFile[];
  folders: number;
  /** Paths in the logdir: files that are no profiles, links that leave it, what cannot be read. */
  others: string[];
  outsideLinks: string[];
  unreadable: string[];
}

const HEAD_BYTES = 32 << 10;
/** A scan slower than this is reused for a while, so that polls cannot keep a large disk busy. */
const SLOW_SCAN_MS = 1000;
const SLOW_SCAN_REUSE = 3;

async function looksLikeTraceJson(path: string): Promise<boolean> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES));
    let head = buffer.subarray(0, bytesRead);
    if (head[0] === 0x1f) head = gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH });
    return /"(traceEvents|ph)"\s*:/.test(head.toString("latin1", 0, 8 * HEAD_BYTES));
  } finally {
    await file.close();
  }
}

export class LogdirScanner {
  readonly path: string;
  #scan: Promise<Scan> | null = null;
  #reuseUntilMs = 0;
  /** By path, what the head of each JSON file showed, and in which version of it. */
  readonly #sniffed = new Map<string, { version: string; isTrace: boolean }>();

  constructor(path: string) {
    this.path = resolve(path);
  }

  scan(): Promise<Scan> {
    if (this.#scan && performance.now() < this.#reuseUntilMs) return this.#scan;
    const startMs = performance.now();
    this.#reuseUntilMs = Infinity;
    this.#scan = this.#scanNow().finally(() => {
      const tookMs = performance.now() - startMs;
      this.#reuseUntilMs = tookMs > SLOW_SCAN_MS ? startMs + (1 + SLOW_SCAN_REUSE) * tookMs : 0;
    });
    return this.#scan;
  }

  /** The profile at a path relative to the logdir, if a scan lists it and it has not become a link. */
  async find(path: string): Promise<DiskFile | undefined> {
    const file = (await this.scan()).files.find((listed) => listed.path === path);
    return file && (await realpath(file.data).catch(() => null)) === file.data ? file : undefined;
  }

  async #scanNow(): Promise<Scan> {
    const scan: Scan = { files: [], folders: 0, others: [], outsideLinks: [], unreadable: [] };
    const root = await realpath(this.path).catch(() => this.path);
    await this.#visitFolder(root, "", scan).catch(() => scan.unreadable.push("."));
    return scan;
  }

  async #visitFolder(root: string, folder: string, scan: Scan): Promise<void> {
    const entries = await readdir(join(root, folder), { withFileTypes: true });
    scan.folders++;
    for (const entry of entries) {
      if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
      const path = folder ? `${folder}/${entry.name}` : entry.name;
      try {
        if (entry.isDirectory()) await this.#visitFolder(root, path, scan);
        else if (entry.isFile() && !roleOf(entry.name)) scan.others.push(path);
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
    const role = roleOf(name);
    if (role && (!role.uncertain || (await this.#isTrace(file)))) scan.files.push(file);
    else scan.others.push(path);
  }

  async #isTrace({ data, sizeBytes, modifiedMs }: DiskFile): Promise<boolean> {
    const version = `${sizeBytes} ${modifiedMs}`;
    let known = this.#sniffed.get(data);
    if (known?.version !== version) {
      known = { version, isTrace: await looksLikeTraceJson(data) };
      this.#sniffed.set(data, known);
    }
    return known.isTrace;
  }
}
