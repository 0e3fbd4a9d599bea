/** Usage: floor.mjs FILE. What no reader can avoid. */

import { CHUNK_BYTES, readChunks } from "../harness/chunks.mjs";
import { timed } from "../harness/timing.mjs";

const room = new Uint8Array(new WebAssembly.Memory({ initial: CHUNK_BYTES >> 16 }).buffer);
const { value: bytes, ...timing } = await timed(() =>
  [...readChunks(String(process.argv[2]), () => room)].reduce((sum, count) => sum + count),
);
console.log(JSON.stringify({ ...timing, bytes }));
