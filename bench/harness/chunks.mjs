import { closeSync, openSync, readSync } from "node:fs";

export const CHUNK_BYTES = 1 << 20;

/**
 * Reads a file into the buffers that `room` gives, and yields how much each took.
 * @param {string} path
 * @param {() => Uint8Array} room
 */
export function* readChunks(path, room) {
  const file = openSync(path, "r");
  try {
    for (let count; (count = readSync(file, room())) > 0;) yield count;
  } finally {
    closeSync(file);
  }
}
