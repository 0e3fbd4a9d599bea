/** On the start page: how much this browser keeps of large profiles, and a way to remove it. */

import { type CacheUsage, cacheUsage, clearCache } from "tracelane";
import type { TraceLaneElement } from "tracelane/viewer";
import { byId } from "./dom.js";

function show({ entries, sizeBytes }: CacheUsage): void {
  const megabytes = Math.ceil(sizeBytes / 1e6).toLocaleString();
  byId("cache").hidden = entries === 0;
  byId("cache-usage").textContent =
    `This browser keeps ${megabytes} MB, so that large profiles reopen at once.`;
}

export function offerToClearCache(viewer: TraceLaneElement): void {
  const refresh = () => void cacheUsage().then(show);
  byId("clear-cache").addEventListener("click", () => void clearCache().then(show));
  viewer.addEventListener("close", refresh);
  refresh();
}
