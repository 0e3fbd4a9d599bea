/** Keeps traces open between requests, within a memory budget. */

import { open, type OpenOptions, type Trace, TracelaneError } from "../engine/index.js";
import type { CacheStatistics, LogdirFile } from "./types.js";

/** What a trace is expected to take once its flows and tools have been asked for. */
const ENGINE_BYTES = 32 << 20;
const BYTES_PER_PROTO_BYTE = 2;
const BYTES_PER_JSON_BYTE = 0.5;
const GZIP_RATIO = 10;

const MOST_TRACE_BYTES = 4 * 2 ** 30;
const LEAST_RESIDENT_BYTES = 32 * 2 ** 20;

export interface Lease {
  trace: Trace;
  /** Call it once. */
  release: () => void;
}

export interface LeaseOptions {
  /** Ends the wait for the trace, and its load if nobody else waits for that. */
  signal?: AbortSignal;
  /** Another trace needs this one's memory, and waits for the release. */
  onWanted?: () => void;
  /** Opens it with these options for this user alone, who may change it. The release closes it. */
  own?: OpenOptions;
}

interface Entry {
  key: string;
  trace: Promise<Trace>;
  /** Those who wait for it, and those who hold it. */
  users: Set<LeaseOptions>;
  /** Fires if its last user leaves before it has loaded. */
  abandonment: AbortController;
  expectedBytes: number;
  memoryBytes: number;
  onUnused?: () => void;
  own?: OpenOptions;
}

/** Rejects as soon as the signal fires. */
function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(new TracelaneError("cancelled", "The request was cancelled."));
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    void promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

function sizeOf({ sizeBytes, data }: LogdirFile): number {
  return sizeBytes ?? (data instanceof Blob ? data.size : 0);
}

/** Changes when one of the files does. */
export function versionOf(files: readonly LogdirFile[]): string {
  const modified = (f: LogdirFile) => f.modifiedMs ?? (f.data as Partial<File>).lastModified;
  return JSON.stringify(files.map((file) => [file.path, sizeOf(file), modified(file)]));
}

/** It stands for the time of the load as well. */
export function estimateBytes(files: readonly LogdirFile[]): number {
  return files.reduce((sum, file) => {
    const unpackedBytes = sizeOf(file) * (file.path.endsWith(".gz") ? GZIP_RATIO : 1);
    const isJson = /\.json(\.gz)?$/.test(file.path);
    return sum + unpackedBytes * (isJson ? BYTES_PER_JSON_BYTE : BYTES_PER_PROTO_BYTE);
  }, ENGINE_BYTES);
}

/**
 * Traces load one at a time. One that does not fit closes the least recently used ones, each after
 * its current users; later users of those wait their turn, so no trace starves another. A trace
 * larger than the whole budget is held alone.
 */
export class TraceCache {
  readonly #budgetBytes: number;
  /** The entries that new users may join, loaded or not. */
  readonly #joinable = new Map<string, Entry>();
  /** Least recently used first. */
  readonly #loaded = new Set<Entry>();
  #isClosed = false;
  #queue: Promise<unknown> = Promise.resolve();
  #peakMemoryBytes = 0;
  #loads = 0;
  #ownCount = 0;

  constructor(budgetBytes: number) {
    this.#budgetBytes = budgetBytes;
  }

  async acquire(files: readonly LogdirFile[], options: LeaseOptions = {}): Promise<Lease> {
    if (this.#isClosed) throw new TracelaneError("closed", "The routes are closed.");
    const key = options.own ? `own ${++this.#ownCount}` : versionOf(files);
    const entry = this.#joinable.get(key) ?? this.#add(key, files, options.own);
    const user = { ...options };
    entry.users.add(user);
    if (this.#loaded.delete(entry)) this.#loaded.add(entry);
    try {
      const trace = await unlessAborted(entry.trace, options.signal);
      return { trace, release: () => void this.#release(entry, user, trace) };
    } catch (error) {
      this.#leave(entry, user);
      throw error;
    }
  }

  async use<T>(
    files: readonly LogdirFile[],
    work: (trace: Trace) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const lease = await this.acquire(files, { signal });
    try {
      return await work(lease.trace);
    } finally {
      lease.release();
    }
  }

  statistics(): CacheStatistics {
    return {
      openTraces: this.#loaded.size,
      memoryBytes: this.#memoryBytes(),
      peakMemoryBytes: this.#peakMemoryBytes,
      loads: this.#loads,
    };
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const entry of this.#joinable.values()) entry.abandonment.abort();
    this.#joinable.clear();
    for (const entry of this.#loaded) entry.onUnused?.();
    await this.#enqueue(() => this.#shrink(-1, 0));
  }

  #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  #add(key: string, files: readonly LogdirFile[], own?: OpenOptions): Entry {
    const trace: Promise<Trace> = this.#enqueue(() => this.#load(entry, files));
    const entry: Entry = {
      key,
      trace,
      users: new Set(),
      abandonment: new AbortController(),
      expectedBytes: Math.min(estimateBytes(files), MOST_TRACE_BYTES),
      memoryBytes: 0,
      own,
    };
    this.#joinable.set(key, entry);
    return entry;
  }

  async #load(entry: Entry, files: readonly LogdirFile[]): Promise<Trace> {
    let trace: Trace | undefined;
    try {
      const { signal } = entry.abandonment;
      await this.#shrink(this.#budgetBytes - entry.expectedBytes, 0, signal);
      if (signal.aborted) throw new TracelaneError("cancelled", "The request was cancelled.");
      this.#loads++;
      const sources = files.map(({ path, data }) => ({ path, data }));
      trace = await open(sources, { ...entry.own, residentBytes: this.#residentBytes, signal });
      entry.memoryBytes = await trace.memoryBytes();
      this.#loaded.add(entry);
      this.#notePeak();
      return trace;
    } catch (error) {
      this.#retire(entry);
      await trace?.close();
      throw error;
    }
  }

  async #release(entry: Entry, user: LeaseOptions, trace: Trace): Promise<void> {
    // Tools make a trace grow. One that cannot answer has crashed, and is loaded anew next time.
    const memoryBytes = await trace.memoryBytes().catch(() => null);
    if (memoryBytes === null) this.#retire(entry);
    entry.memoryBytes = memoryBytes ?? 0;
    this.#notePeak();
    this.#leave(entry, user);
    if (entry.own) {
      this.#retire(entry);
      await trace.close();
      this.#loaded.delete(entry);
    }
    if (this.#loaded.size > 1 && this.#claimedBytes() > this.#budgetBytes) {
      await this.#enqueue(() => this.#shrink(this.#budgetBytes, 1));
    }
  }

  #leave(entry: Entry, user: LeaseOptions): void {
    entry.users.delete(user);
    if (entry.users.size > 0) return;
    entry.onUnused?.();
    if (this.#loaded.has(entry)) return;
    this.#retire(entry);
    entry.abandonment.abort();
  }

  /** It stops once the signal fires, since the room is then no longer needed. */
  async #shrink(toBytes: number, keptTraces: number, signal?: AbortSignal): Promise<void> {
    while (!signal?.aborted && this.#loaded.size > keptTraces && this.#claimedBytes() > toBytes) {
      const entries = [...this.#loaded];
      const entry = entries.find(({ users }) => users.size === 0) ?? entries[0]!;
      this.#retire(entry);
      if (entry.users.size > 0 && !this.#isClosed) {
        const unused = new Promise<void>((resolve) => (entry.onUnused = resolve));
        for (const user of entry.users) user.onWanted?.();
        await unlessAborted(unused, signal);
      }
      await (await entry.trace).close();
      this.#loaded.delete(entry);
    }
  }

  #retire(entry: Entry): void {
    if (this.#joinable.get(entry.key) === entry) this.#joinable.delete(entry.key);
  }

  /** A trace that would outgrow the budget pages. */
  get #residentBytes(): number {
    return Math.max(this.#budgetBytes / 2, LEAST_RESIDENT_BYTES);
  }

  #memoryBytes(): number {
    return [...this.#loaded].reduce((sum, entry) => sum + entry.memoryBytes, 0);
  }

  /** Includes the room that each trace is expected to grow into. */
  #claimedBytes(): number {
    const claims = [...this.#loaded].map((e) => Math.max(e.expectedBytes, e.memoryBytes));
    return claims.reduce((sum, bytes) => sum + bytes, 0);
  }

  #notePeak(): void {
    this.#peakMemoryBytes = Math.max(this.#peakMemoryBytes, this.#memoryBytes());
  }
}
