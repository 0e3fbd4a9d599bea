/** Usage: generated-protobuf.mjs FILE MODULE. Reading the file is not timed. */

import { readFileSync } from "node:fs";
import { timed } from "../harness/timing.mjs";
import { instantiate } from "../harness/wasm.mjs";

const [path = "", stem = ""] = process.argv.slice(2);
/** @type {{HEAPU8: Uint8Array, _allocate(size: number): number, _parseXSpace(at: number, size: number): number}} */
const peers = await instantiate(stem);
const bytes = readFileSync(path);
const address = peers._allocate(bytes.length);
peers.HEAPU8.set(bytes, address);
const { value: events, ...timing } = await timed(() => peers._parseXSpace(address, bytes.length));
console.log(JSON.stringify({ ...timing, events, memoryBytes: peers.HEAPU8.length }));
