import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { dist } from "../../scripts/setup/paths.mjs";

/**
 * The site's files that a page has fetched, with their gzipped sizes, largest first.
 * @param {import("playwright-core").Page} page
 */
export async function downloadedSoFar(page) {
  const fetched = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  const urls = [...fetched, ...page.workers().map((worker) => worker.url())];
  const names = new Set(["index.html", ...urls.map((url) => basename(new URL(url).pathname))]);
  return [...names]
    .map((name) => ({ name, bytes: gzipSync(readFileSync(join(dist, "site", name))).length }))
    .sort((a, b) => b.bytes - a.bytes);
}
