/** Writes Perfetto's packets, and a simulated rank as its SDK would: interned names, and steps of time. */

import Pbf from "pbf";
import { putVarint } from "../generate/wire.mjs";

/**
 * A message is an object with its fields' numbers as keys. A list is a repeated field. A number or a
 * bigint is a varint, and the two typed arrays hold values of eight bytes.
 * @typedef {number | bigint | string | Uint8Array | Float64Array | BigUint64Array | Message} Value
 * @typedef {{[field: number]: Value | Value[]}} Message
 */

/** @type {(out: Pbf, field: number, value: Value) => void} */
function writeField(out, field, value) {
  if (typeof value === "number") out.writeVarintField(field, value);
  else if (typeof value === "string") out.writeStringField(field, value);
  else if (value instanceof Uint8Array) out.writeBytesField(field, value);
  else if (typeof value === "bigint") {
    out.writeTag(field, 0);
    out.realloc(10);
    out.pos = putVarint(out.buf, out.pos, BigInt.asUintN(64, value));
  } else if (value instanceof Float64Array || value instanceof BigUint64Array) {
    out.writeTag(field, 1);
    for (const half of new Uint32Array(value.buffer)) out.writeFixed32(half);
  } else out.writeMessage(field, writeFields, value);
}

/** @type {(message: Message, out: Pbf) => void} */
function writeFields(message, out) {
  for (const [field, values] of Object.entries(message)) {
    for (const value of [values].flat()) writeField(out, Number(field), value);
  }
}

/** @param {Iterable<Message>} packets */
export function encodePackets(packets) {
  const out = new Pbf();
  for (const packet of packets) writeField(out, 1, packet);
  return Buffer.from(out.finish());
}

export const PACKET = /** @type {const} */ ({
  clocks: 6,
  time: 8,
  sequence: 10,
  event: 11,
  interned: 12,
  flags: 13,
  dropped: 42,
  zlib: 50,
  gpuEvent: 53,
  clock: 58,
  defaults: 59,
  track: 60,
  zstd: 133,
});
export const EVENT = /** @type {const} */ ({
  categoryId: 3,
  annotation: 4,
  legacy: 6,
  type: 9,
  nameId: 10,
  track: 11,
  category: 22,
  name: 23,
  value: 30,
  double: 44,
  flow: 47,
  lastFlow: 48,
  launched: 3000,
});
export const TYPE = { begin: 1, end: 2, instant: 3, counter: 4 };

const TABLE = { category: 1, eventName: 2, argName: 3, gpuName: 24 };
const BOOT_CLOCK = 6;
const OWN_CLOCK = 64;

/** One thread's packets. */
class SequenceWriter {
  /** @type {Message[]} */
  packets = [];
  /** @type {Map<string, number>} */
  #ids = new Map();
  /** @type {Record<number, Message[]> | undefined} */
  #fresh;
  #lastNs = 0;

  /** @param {number} pid */
  constructor(pid) {
    this.pid = pid;
    /** @type {Message[]} */
    const clocks = [
      { 1: BOOT_CLOCK, 2: 0 },
      { 1: OWN_CLOCK, 2: 0, 3: 1 },
    ];
    this.add({
      [PACKET.flags]: 1,
      [PACKET.defaults]: { [PACKET.clock]: OWN_CLOCK, [PACKET.event]: { [EVENT.track]: pid } },
      [PACKET.clocks]: { 1: clocks },
    });
    this.add({ [PACKET.track]: { 1: pid, 4: { 1: pid, 2: pid, 5: "python" } } });
  }

  /** @param {Message} fields */
  add(fields) {
    const interned = { [PACKET.interned]: this.#fresh ?? [] };
    this.packets.push({ [PACKET.sequence]: this.pid, [PACKET.flags]: 2, ...interned, ...fields });
    this.#fresh = undefined;
  }

  /** @type {(table: number, name: string) => number} */
  intern(table, name) {
    const key = `${table} ${name}`;
    if (!this.#ids.has(key)) {
      this.#ids.set(key, this.#ids.size + 1);
      ((this.#fresh ??= {})[table] ??= []).push({ 1: this.#ids.size, 2: name });
    }
    return Number(this.#ids.get(key));
  }

  /** @type {(timeNs: number, event: Message) => void} */
  addEvent(timeNs, event) {
    this.add({ [PACKET.time]: timeNs - this.#lastNs, [PACKET.event]: event });
    this.#lastNs = timeNs;
  }

  /** @param {import("./rank.mjs").TraceEvent} event */
  begin({ ph, cat, name, ts, args }) {
    const annotations = Object.entries(args).map(([key, value]) => ({
      1: this.intern(TABLE.argName, key),
      4: Number(value),
    }));
    this.addEvent(ts * 1000, {
      [EVENT.type]: ph === "i" ? TYPE.instant : TYPE.begin,
      [EVENT.categoryId]: cat ? this.intern(TABLE.category, cat) : [],
      [EVENT.nameId]: this.intern(TABLE.eventName, name),
      [EVENT.annotation]: annotations,
      [EVENT.launched]: name === "cudaLaunchKernel" ? { 1: Number(args.correlation) } : [],
    });
  }

  /** As PyTorch writes it. @param {import("./rank.mjs").TraceEvent} event */
  addKernel({ name, pid, tid, ts, dur = 0, args }) {
    const kernel = {
      1: Number(args.correlation),
      2: dur * 1000,
      11: pid,
      13: this.intern(TABLE.gpuName, `stream ${tid}`),
      14: this.intern(TABLE.gpuName, "Kernel"),
      20: this.intern(TABLE.eventName, name),
    };
    this.add({ [PACKET.time]: ts * 1000, [PACKET.clock]: BOOT_CLOCK, [PACKET.gpuEvent]: kernel });
  }
}

/** @type {(events: import("./rank.mjs").TraceEvent[], pid: number) => Buffer} */
export function perfettoTrace(events, pid) {
  const writer = new SequenceWriter(pid);
  /** @type {number[]} */
  const openUntilUs = [];
  const endUpTo = (/** @type {number} */ us) => {
    while ((openUntilUs.at(-1) ?? NaN) <= us)
      writer.addEvent(Number(openUntilUs.pop()) * 1000, { [EVENT.type]: TYPE.end });
  };
  for (const event of events) {
    if (event.cat === "kernel") {
      writer.addKernel(event);
      continue;
    }
    endUpTo(event.ts);
    writer.begin(event);
    if (event.dur !== undefined) openUntilUs.push(event.ts + event.dur);
  }
  endUpTo(Infinity);
  return encodePackets(writer.packets);
}
