/** Snappy, four bytes at a time. The Parquet library's goes by single bytes. */

const HASH_BITS = 14;
const MOST_OFFSET = 0xffff;
const MOST_COPY_BYTES = 64;
/** Room for a length, and for the last word of a literal to spill over. */
const SLACK_BYTES = 32;

const lastSeen = new Int32Array(1 << HASH_BITS);

const viewOf = ({ buffer, byteOffset, length }: Uint8Array) =>
  new DataView(buffer, byteOffset, length);

function writeLiteralTag(out: DataView, at: number, length: number): number {
  if (length <= 60) {
    out.setUint8(at, (length - 1) << 2);
    return at + 1;
  }
  const lengthBytes = (39 - Math.clz32(length - 1)) >> 3;
  out.setUint8(at, (59 + lengthBytes) << 2);
  out.setUint32(at + 1, length - 1, true);
  return at + 1 + lengthBytes;
}

function writeCopy(out: DataView, at: number, offset: number, length: number): number {
  if (length < 12 && offset < 2048) {
    out.setUint16(at, 1 | ((length - 4) << 2) | ((offset >> 8) << 5) | (offset << 8), true);
    return at + 2;
  }
  for (let left = length; left > 0; left -= MOST_COPY_BYTES, at += 3)
    out.setInt32(at, 2 | ((Math.min(left, MOST_COPY_BYTES) - 1) << 2) | (offset << 8), true);
  return at;
}

export function snappy(input: Uint8Array): Uint8Array {
  const size = input.length;
  const output = new Uint8Array(size + Math.ceil(size / 6) + SLACK_BYTES);
  const [from, out] = [viewOf(input), viewOf(output)];
  let written = 0;
  let rest = size;
  for (; rest >= 0x80; rest >>>= 7) output[written++] = rest | 0x80;
  output[written++] = rest;

  // Entries of an earlier input would be safe, but would make the output depend on it.
  if (size > 8) lastSeen.fill(0);
  const lastWord = size - 4;
  let literal = 0;
  for (let at = 1, misses = 0; at <= lastWord && size > 8;) {
    const word = from.getInt32(at, true);
    const hash = Math.imul(word, 0x1e35a7bd) >>> (32 - HASH_BITS);
    const offset = at - lastSeen[hash]!;
    lastSeen[hash] = at;
    if (offset > MOST_OFFSET || from.getInt32(at - offset, true) !== word) {
      // What does not compress is passed in ever longer strides.
      at += 1 + (misses++ >> 5);
      continue;
    }
    if (literal < at) {
      written = writeLiteralTag(out, written, at - literal);
      for (let i = literal; i < at; i += 4)
        out.setInt32(written + i - literal, from.getInt32(i, true), true);
      written += at - literal;
    }
    let end = at + 4;
    while (end <= lastWord) {
      const difference = from.getInt32(end, true) ^ from.getInt32(end - offset, true);
      end += difference === 0 ? 4 : (31 - Math.clz32(difference & -difference)) >> 3;
      if (difference !== 0) break;
    }
    written = writeCopy(out, written, offset, end - at);
    literal = at = end;
    misses = 0;
  }
  if (literal < size) {
    written = writeLiteralTag(out, written, size - literal);
    output.set(input.subarray(literal), written);
    written += size - literal;
  }
  return output.subarray(0, written);
}
