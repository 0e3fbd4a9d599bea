/** One load's entry in the cache. Whatever goes wrong with it costs only the time of a plain load. */

import type { ImageFile } from "../../../wasm/module.js";
import type { CacheOptions } from "../api.js";
import { type CacheFolder, digestOf, type EntryReader } from "../cache/folder.js";
import { cachePlatform } from "../cache/platform.browser.js";
import type { LoadRequest } from "../protocol.js";
import type { Engine } from "./engine.js";
import { CHUNK_BYTES } from "./pass.js";
import type { ProgressReporter } from "./progress.js";

/** The digest of the Wasm module, which the bundler fills in. */
declare const ENGINE_BUILD: string;

/** Nothing smaller takes a second to load, so it is not looked for. */
const SMALLEST_SOURCE_BYTES = 1 << 20;
/** Each is examined for every load. */
const MOST_FILES = 10_000;
const MOST_UNUSED_MS = 30 * 24 * 3600_000;
/** After this long without a write, the process that began an entry is gone. */
const MOST_PARTIAL_MS = 3600_000;

/** Null where a source has no identity. */
async function keyOf({ files, parameters }: LoadRequest): Promise<string | null> {
  const identities = await Promise.all(files.map((file) => cachePlatform.identityOf(file)));
  if (identities.includes(null)) return null;
  // How much of a trace is in memory changes nothing in it.
  const chosen = { ...(JSON.parse(parameters) as object), residentBytes: undefined };
  return digestOf(new TextEncoder().encode(JSON.stringify([ENGINE_BUILD, chosen, identities])));
}

async function evict(folder: CacheFolder, maxBytes: number): Promise<void> {
  let keptBytes = 0;
  for (const { name, sizeBytes, usedMs } of (await folder.list()).sort(
    (a, b) => b.usedMs - a.usedMs,
  )) {
    const isStale =
      Date.now() - usedMs > (name.endsWith(".image") ? MOST_UNUSED_MS : MOST_PARTIAL_MS);
    if (isStale || (keptBytes += sizeBytes) > maxBytes) await folder.remove(name).catch(() => {});
  }
}

export class CachedTrace {
  /** Of an entry that turned out damaged while it was in use. */
  removal: Promise<void> | undefined;
  readonly #startMs = performance.now();

  private constructor(
    private readonly request: LoadRequest,
    private readonly settings: Required<CacheOptions>,
    private readonly folder: CacheFolder,
    readonly key: string,
  ) {}

  /** Null for a load that the cache is not for. */
  static async of(request: LoadRequest): Promise<CachedTrace | null> {
    const { cache, files } = request;
    if (!cache || files.length > MOST_FILES) return null;
    const totalBytes = files.reduce((sum, file) => sum + (file.sizeBytes ?? 0), 0);
    if (cache.minLoadMs > 0 && totalBytes < SMALLEST_SOURCE_BYTES) return null;
    try {
      const key = await keyOf(request);
      if (key === null) return null;
      return new CachedTrace(request, cache, await cachePlatform.openFolder(cache.folder), key);
    } catch {
      return null;
    }
  }

  get #name(): string {
    return `${this.key}.image`;
  }

  /** The entry stays open, since the trace reads its pages as it needs them. */
  #imageFileOf(entry: EntryReader): ImageFile {
    const abandon = () => {
      entry.close();
      this.removal = this.folder.remove(this.#name).catch(() => {});
      throw new Error("its entry in the cache is damaged, and has been removed");
    };
    return {
      sizeBytes: entry.sizeBytes,
      read: (offset, into) => void (entry.read(offset, into) === into.length || abandon()),
      abandon,
    };
  }

  /** True where only "finish" is left to call. */
  async reopen(engine: Engine, progress: ProgressReporter): Promise<boolean> {
    const entry = await this.folder.open(this.#name).catch(() => null);
    if (!entry) return false;
    try {
      engine.value("begin", this.request.parameters);
      engine.setImageFile(this.#imageFileOf(entry));
      engine.value("expectImage", JSON.stringify({ key: this.key }));
      progress.begin("reading", [entry]);
      for (
        let at = 0, count;
        (count = entry.read(at, engine.reserve(CHUNK_BYTES))) > 0;
        at += count
      ) {
        const wantsMore = engine.push(count);
        progress.onBytes(wantsMore ? count : entry.sizeBytes - at);
        if (!wantsMore) break;
      }
      engine.value("endFile");
      return true;
    } catch {
      entry.close();
      await this.folder.remove(this.#name).catch(() => {});
      progress.begin("scanning", this.request.files);
      return false;
    }
  }

  /** Once the files are decoded. */
  get wasSlow(): boolean {
    return performance.now() - this.#startMs >= this.settings.minLoadMs;
  }

  /** Writes the image that "finish" began, and lets other calls through between its frames. */
  async save(engine: Engine, nextTurn: () => Promise<unknown>): Promise<void> {
    const { folder, settings } = this;
    const { residentBytes, spilledBytes } = engine.value("usage");
    const pageBytes = residentBytes + spilledBytes;
    await evict(folder, settings.maxBytes);
    const hasChanged = (await keyOf(this.request)) !== this.key;
    // The user's disk or quota is not to be filled.
    if (hasChanged || pageBytes > settings.maxBytes || (await folder.freeBytes()) < 2 * pageBytes)
      return;

    const entry = await folder.create(this.#name);
    let isWhole = false;
    try {
      let sizeBytes = 0;
      for (const frame of engine.imageFrames()) {
        if ((sizeBytes += frame.length) > settings.maxBytes) return;
        entry.append(frame);
        await nextTurn();
      }
      isWhole = true;
    } finally {
      entry.close(isWhole);
    }
    await evict(folder, settings.maxBytes);
  }
}
