/** Two of Parquet's encodings, straight from typed arrays. The library's take a value at a time. */

import type { ByteWriter } from "hyparquet-writer";

/** Signed 64-bit integers, as their two words. */
export interface Longs {
  low: Int32Array;
  high: Int32Array;
}

const GROUP_VALUES = 8;
const BLOCK_VALUES = 128;
const MINIBLOCK_VALUES = 32;

export const longAt = ({ low, high }: Longs, at: number): bigint =>
  (BigInt(high[at]!) << 32n) | BigInt(low[at]! >>> 0);

export const bitsFor = (value: number): number => 32 - Math.clz32(value);

function advance(out: ByteWriter, bytes: number): void {
  out.index += bytes;
  out.offset += bytes;
}

/** Values of up to 32 bits, in whole groups. Zeros follow the last one. */
function pack(out: ByteWriter, values: Int32Array, from: number, to: number, bits: number): void {
  const bytes = Math.ceil((to - from) / GROUP_VALUES) * bits;
  out.ensure(bytes + 4);
  const { view } = out;
  const end = out.index + bytes;
  let at = out.index;
  let word = 0;
  let used = 0;
  for (let i = from; i < to; i++) {
    const value = values[i]!;
    word |= value << used;
    used += bits;
    if (used < 32) continue;
    view.setInt32(at, word, true);
    at += 4;
    used -= 32;
    word = used === 0 ? 0 : value >>> (bits - used);
  }
  for (; at < end; at += 4, word = 0) view.setInt32(at, word, true);
  advance(out, bytes);
}

export function writeRun(out: ByteWriter, value: number, count: number, bits: number): void {
  out.appendVarInt(count << 1);
  for (let shift = 0; shift < bits; shift += 8) out.appendUint8((value >>> shift) & 0xff);
}

/** The hybrid of runs and packed bits. */
export function writeHybrid(out: ByteWriter, values: Int32Array, bits: number): void {
  const count = values.length;
  const packFrom = (from: number, to: number): void => {
    if (from === to) return;
    out.appendVarInt((Math.ceil((to - from) / GROUP_VALUES) << 1) | 1);
    pack(out, values, from, to, bits);
  };
  let written = 0;
  for (let at = 0; at < count;) {
    const value = values[at]!;
    let end = at + 1;
    while (end < count && values[end] === value) end++;
    if (end - at < 2 * GROUP_VALUES) {
      at += GROUP_VALUES;
      continue;
    }
    packFrom(written, at);
    writeRun(out, value, end - at, bits);
    written = at = end;
  }
  packFrom(written, count);
}

const deltas: Longs = { low: new Int32Array(BLOCK_VALUES), high: new Int32Array(BLOCK_VALUES) };

/** Whether `a - b`, which gave `difference`, takes one from the word above. It has no branch to guess. */
const borrowOf = (a: number, b: number, difference: number): number =>
  ((~a & b) | (~(a ^ b) & difference)) >>> 31;

/** Leaves in `deltas` the steps up to these values, and gives the place of the least. */
function takeDeltas({ low, high }: Longs, from: number, count: number): number {
  const { low: lows, high: highs } = deltas;
  let least = 0;
  let leastStep = Infinity;
  let lastLow = low[from - 1]!;
  let lastHigh = high[from - 1]!;
  for (let i = 0; i < count; i++) {
    const nextLow = low[from + i]!;
    const nextHigh = high[from + i]!;
    const stepLow = (lows[i] = (nextLow - lastLow) | 0);
    const stepHigh = (highs[i] = (nextHigh - lastHigh - borrowOf(nextLow, lastLow, stepLow)) | 0);
    lastLow = nextLow;
    lastHigh = nextHigh;
    // Rounding may pick one that is not quite the least. Readers add with wrapping, so that costs only bits.
    const step = stepHigh * 2 ** 32 + (stepLow >>> 0);
    if (step >= leastStep) continue;
    least = i;
    leastStep = step;
  }
  return least;
}

/** Of more than 32 bits. */
function packWide(out: ByteWriter, from: number, bits: number): void {
  out.ensure(4 * bits);
  const { view } = out;
  let at = out.index;
  let word = 0;
  let used = 0;
  for (let half = 0; half < 2 * MINIBLOCK_VALUES; half++) {
    const value = (half & 1 ? deltas.high : deltas.low)[from + (half >> 1)]!;
    const width = half & 1 ? bits - 32 : 32;
    word |= value << used;
    used += width;
    if (used < 32) continue;
    view.setInt32(at, word, true);
    at += 4;
    used -= 32;
    word = used === 0 ? 0 : value >>> (width - used);
  }
  advance(out, 4 * bits);
}

function writeBlock(out: ByteWriter, values: Longs, first: number, count: number): void {
  const { low, high } = deltas;
  const least = takeDeltas(values, first, count);
  const leastLow = low[least]!;
  const leastHigh = high[least]!;
  const isSmall = Math.abs(leastLow) < 2 ** 30 && leastHigh === leastLow >> 31;
  out.appendZigZag(isSmall ? leastLow : longAt(deltas, least));
  const widthsAt = out.index;
  out.appendUint32(0);
  low.fill(leastLow, count);
  high.fill(leastHigh, count);
  for (let from = 0; from < count; from += MINIBLOCK_VALUES) {
    let anyLow = 0;
    let anyHigh = 0;
    for (let i = from; i < from + MINIBLOCK_VALUES; i++) {
      const stepLow = low[i]!;
      const excess = (stepLow - leastLow) | 0;
      anyLow |= low[i] = excess;
      anyHigh |= high[i] = (high[i]! - leastHigh - borrowOf(stepLow, leastLow, excess)) | 0;
    }
    const bits = anyHigh === 0 ? bitsFor(anyLow) : 32 + bitsFor(anyHigh);
    out.view.setUint8(widthsAt + from / MINIBLOCK_VALUES, bits);
    if (bits > 32) packWide(out, from, bits);
    else if (bits > 0) pack(out, low, from, from + MINIBLOCK_VALUES, bits);
  }
}

/** DELTA_BINARY_PACKED, of at least one value. */
export function writeDeltas(out: ByteWriter, values: Longs): void {
  const count = values.low.length;
  out.appendVarInt(BLOCK_VALUES);
  out.appendVarInt(BLOCK_VALUES / MINIBLOCK_VALUES);
  out.appendVarInt(count);
  out.appendZigZag(longAt(values, 0));
  for (let first = 1; first < count; first += BLOCK_VALUES)
    writeBlock(out, values, first, Math.min(BLOCK_VALUES, count - first));
}
