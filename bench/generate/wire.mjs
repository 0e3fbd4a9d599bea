/** Writes the protobuf wire format, quickly enough for a hundred million events. */

const CHUNK_BYTES = 1 << 20;
const LONGEST_EVENT_BYTES = 128;

/** @type {(buffer: Uint8Array, at: number, value: number | bigint) => number} */
export function putVarint(buffer, at, value) {
  if (typeof value === "bigint") {
    for (; value > 127n; value >>= 7n) buffer[at++] = Number(value & 127n) | 128;
    value = Number(value);
  }
  for (; value > 127; value = Math.floor(value / 128)) buffer[at++] = value | 128;
  buffer[at++] = value;
  return at;
}

/** @type {(field: number, value: number | bigint, wireType?: number) => Buffer} */
export function varintField(field, value, wireType = 0) {
  const buffer = Buffer.alloc(11, field * 8 + wireType);
  return buffer.subarray(0, putVarint(buffer, 1, value));
}

/** @type {(field: number, parts: Buffer[]) => Buffer[]} */
export function messageField(field, parts) {
  const sizeBytes = parts.reduce((sum, part) => sum + part.length, 0);
  return [varintField(field, sizeBytes, 2), ...parts];
}

/** @type {(field: number, ...parts: (Buffer | string)[]) => Buffer} */
export function bytesField(field, ...parts) {
  const buffers = parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part));
  return Buffer.concat(messageField(field, buffers));
}

/** A growing run of short messages. A writer fills `buffer` from `room()` on, then sets `used`. */
export class ChunkList {
  /** @type {Buffer[]} */
  #full = [];
  buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  used = 0;

  room() {
    if (this.used + LONGEST_EVENT_BYTES > CHUNK_BYTES) {
      this.#full = this.chunks();
      this.buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      this.used = 0;
    }
    return this.used;
  }

  chunks() {
    return [...this.#full, this.buffer.subarray(0, this.used)];
  }
}
