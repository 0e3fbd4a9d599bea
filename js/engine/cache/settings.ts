/** The cache as its user sees it. */

import type { CacheOptions, OpenOptions } from "../api.js";
import { removeSpillFiles } from "../paging/spill.browser.js";
import type { CacheFolder } from "./folder.js";
import { cachePlatform } from "./platform.browser.js";

const DEFAULT_MAX_BYTES = 10 * 2 ** 30;
const DEFAULT_MIN_LOAD_MS = 1000;

export interface CacheUsage {
  /** Null where the cache is off, or cannot be used. */
  folder: string | null;
  entries: number;
  sizeBytes: number;
}

export function cacheSettings({ cache, assets }: OpenOptions): Required<CacheOptions> | undefined {
  const defaults = cachePlatform.defaults();
  // Entries are keyed by the package's own module, which a host's copy may not be.
  if (!defaults || cache === false || (assets?.wasm !== undefined && !cache)) return undefined;
  return {
    folder: cache?.folder ?? defaults.folder,
    maxBytes: cache?.maxBytes ?? defaults.maxBytes ?? DEFAULT_MAX_BYTES,
    minLoadMs: cache?.minLoadMs ?? DEFAULT_MIN_LOAD_MS,
  };
}

async function openCache(cache?: CacheOptions): Promise<[string, CacheFolder] | null> {
  const name = cacheSettings({ cache })?.folder;
  if (name === undefined) return null;
  return cachePlatform.openFolder(name).then(
    (folder) => [name, folder],
    () => null,
  );
}

export async function cacheUsage(options?: CacheOptions): Promise<CacheUsage> {
  // A tab that was closed while it paged has left its file.
  await removeSpillFiles();
  const [name = null, folder] = (await openCache(options)) ?? [];
  const entries = (await folder?.list()) ?? [];
  const sizeBytes = entries.reduce((sum, entry) => sum + entry.sizeBytes, 0);
  return { folder: name, entries: entries.length, sizeBytes };
}

/** Gives what is left: an entry that another tab is using stays. */
export async function clearCache(options?: CacheOptions): Promise<CacheUsage> {
  const [, folder] = (await openCache(options)) ?? [];
  if (folder)
    await Promise.allSettled((await folder.list()).map(({ name }) => folder.remove(name)));
  return cacheUsage(options);
}
