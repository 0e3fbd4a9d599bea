/** Usage: zlib.mjs FILE MODULE. */

import { CHUNK_BYTES, readChunks } from "../harness/chunks.mjs";
import { timed } from "../harness/timing.mjs";
import { instantiate } from "../harness/wasm.mjs";

const [path = "", stem = ""] = process.argv.slice(2);
/** @type {{HEAPU8: Uint8Array, _allocate(size: number): number, _inflateChunk(at: number, size: number): number}} */
const peers = await instantiate(stem);
const address = peers._allocate(CHUNK_BYTES);
const room = () => peers.HEAPU8.subarray(address, address + CHUNK_BYTES);
let bytes = 0;
const { wallMs, cpuMs } = await timed(() => {
  for (const count of readChunks(path, room)) bytes = peers._inflateChunk(address, count);
});
console.log(JSON.stringify({ wallMs, cpuMs, bytes }));
