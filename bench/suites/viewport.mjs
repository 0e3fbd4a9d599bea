/** An uncached viewport beside a binary search per pixel. */

import assert from "node:assert/strict";
import { open } from "tracelane";
import { CHUNK_BYTES, readChunks } from "../harness/chunks.mjs";
import { generated } from "../harness/inputs.mjs";
import { benchModule } from "../harness/race.mjs";
import { figure, inputHeading, line, targetLine } from "../harness/report.mjs";
import { median, timed } from "../harness/timing.mjs";
import { instantiate } from "../harness/wasm.mjs";
import { PIXELS, randomWindows, ROWS } from "../harness/windows.mjs";

const WARM_UP_VIEWS = 20;

/**
 * @typedef {(startMs: number, endMs: number, pixels: number) => number} ViewCall
 * @typedef {{HEAPU8: Uint8Array, _startPass(): boolean, _reserve(size: number): number,
 *   _commit(size: number): boolean, _chooseRows(most: number): number, _viewByIndex: ViewCall,
 *   _viewBySearch: ViewCall, _countMissed: ViewCall}} RaceModule
 */

export async function run() {
  const input = await generated("xspace", 1e7);
  inputHeading(`A viewport of ${ROWS} rows by ${PIXELS} pixels`, input);
  const trace = await open(input.path);
  const { durationMs } = trace.info;
  const windows = randomWindows(durationMs, 300);
  await trace.close();

  /** @type {RaceModule} */
  const module = await instantiate(await benchModule("viewport_race"));
  function room() {
    const address = module._reserve(CHUNK_BYTES);
    return module.HEAPU8.subarray(address, address + CHUNK_BYTES);
  }
  while (module._startPass()) {
    for (const count of readChunks(input.path, room)) if (!module._commit(count)) break;
  }
  assert.equal(module._chooseRows(ROWS), ROWS);

  const pairs = [];
  for (const { startMs, endMs } of windows) {
    const index = await timed(() => module._viewByIndex(startMs, endMs, PIXELS));
    const search = await timed(() => module._viewBySearch(startMs, endMs, PIXELS));
    assert.equal(module._countMissed(startMs, endMs, PIXELS), 0);
    pairs.push({ widthMs: endMs - startMs, indexMs: index.wallMs, searchMs: search.wallMs });
  }
  const warm = pairs.slice(WARM_UP_VIEWS);
  const indexMs = median(warm.map((pair) => pair.indexMs));
  const searchMs = median(warm.map((pair) => pair.searchMs));
  line("The index", `${figure(indexMs)} ms`);
  line("A binary search per pixel", `${figure(searchMs)} ms`);
  targetLine("Times faster", searchMs / indexMs, { atLeast: 8 });
  const wide = warm.filter(({ widthMs }) => widthMs > durationMs / 4);
  const wideRatio = median(wide.map((pair) => pair.searchMs / pair.indexMs));
  line("Times faster, in views of over a quarter of the trace", figure(wideRatio));
}
