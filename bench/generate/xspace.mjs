/** Writes a job as the XSpace that TensorFlow records on GPUs. */

import { bytesField, ChunkList, messageField, putVarint, varintField } from "./wire.mjs";

/**
 * @typedef {import("./job.mjs").Site} Site
 * @typedef {{name: string, stats?: Record<string, string | number>, valueStat?: string}} Spelling
 * @typedef {{id: number, stats: Buffer, valueStatId: number, events: ChunkList}} Encoding
 */

const START_UNIX_NS = 1_750_000_000_000_000_000n;
const launchShape = (/** @type {number} */ blocks) =>
  `regs:64 static_shared:0 dynamic_shared:0 grid:${blocks},1,1 block:256,1,1 occ_pct:50`;

/** @type {(site: Site) => Spelling} */
function spell({ role, name, op, device }) {
  const fullName = `${op?.name}:${op?.operation}`;
  switch (role) {
    case "step":
      return { name, stats: { _r: 1 }, valueStat: "step_num" };
    case "input":
      return { name: "IteratorGetNext:IteratorGetNext" };
    case "op":
      return { name: fullName, stats: { iter_num: 0 }, valueStat: "id" };
    case "launch":
      return { name, stats: { device_id: device }, valueStat: "correlation_id" };
    case "kernel": {
      const stats = { context_id: "$$1", kernel_details: launchShape(op?.shapes[0]?.[0] ?? 1) };
      return { name, stats: { ...stats, tf_op: fullName }, valueStat: "correlation_id" };
    }
    case "collective":
      return { name, stats: { kernel_details: launchShape(16) } };
    case "allocation": {
      const stats = { allocator_name: `GPU_${device}_bfc`, tf_op: fullName };
      return { name: "MemoryAllocation", stats, valueStat: "bytes_allocated" };
    }
    case "counter":
      return { name, valueStat: "counter_value" };
    default:
      return { name };
  }
}

/** Numbers names from 1, as a plane's two tables do. */
class NameTable {
  /** @type {Map<string, number>} */
  #ids = new Map();

  /** @param {string} name */
  id(name) {
    if (!this.#ids.has(name)) this.#ids.set(name, this.#ids.size + 1);
    return Number(this.#ids.get(name));
  }

  /** @param {number} field */
  entries(field) {
    return [...this.#ids].map(([name, id]) =>
      bytesField(field, varintField(1, id), bytesField(2, varintField(1, id), bytesField(2, name))),
    );
  }
}

class Plane {
  events = new NameTable();
  stats = new NameTable();
  /** @type {Map<import("./job.mjs").Lane, ChunkList>} */
  lines = new Map();

  /** @type {(site: Site) => Encoding} */
  encode(site) {
    const { name, stats = {}, valueStat } = spell(site);
    const encoded = Object.entries(stats).map(([key, value]) => {
      const isText = typeof value === "string";
      const content = isText ? varintField(7, this.stats.id(value)) : varintField(4, value);
      return bytesField(4, varintField(1, this.stats.id(key)), content);
    });
    const events = this.lines.get(site.lane) ?? new ChunkList();
    this.lines.set(site.lane, events);
    const valueStatId = valueStat ? this.stats.id(valueStat) : 0;
    return { id: this.events.id(name), stats: Buffer.concat(encoded), valueStatId, events };
  }

  /** @type {(id: number, name: string) => Buffer[]} */
  finish(id, name) {
    const lines = [...this.lines].flatMap(([lane, events]) => {
      const isStream = lane.device !== null && lane.name !== "_counters_";
      const label = isStream ? `Stream #${lane.id}(${lane.name})` : lane.name;
      const head = [varintField(1, lane.id), bytesField(2, label), varintField(3, START_UNIX_NS)];
      return messageField(3, [...head, ...events.chunks()]);
    });
    const tables = Buffer.concat([...this.events.entries(4), ...this.stats.entries(5)]);
    return messageField(1, [varintField(1, id), bytesField(2, name), ...lines, tables]);
  }
}

/** @type {(encoding: Encoding, event: import("./job.mjs").Occurrence) => void} */
function putEvent({ id, stats, valueStatId, events }, { startNs, durationNs, value }) {
  const start = events.room();
  const { buffer } = events;
  let at = start + 2;
  const put = (/** @type {number} */ tag, /** @type {number} */ number) => {
    buffer[at] = tag;
    at = putVarint(buffer, at + 1, number);
  };
  put(0x08, id);
  put(0x10, startNs * 1000);
  if (durationNs > 0) put(0x18, durationNs * 1000);
  if (valueStatId > 0) {
    const stat = at;
    put(0x22, 0);
    put(0x08, valueStatId);
    put(0x20, value);
    buffer[stat + 1] = at - stat - 2;
  }
  for (const byte of stats) buffer[at++] = byte;
  buffer[start] = 0x22;
  buffer[start + 1] = at - start - 2;
  events.used = at;
}

/**
 * @param {import("./job.mjs").Job} job
 * @param {number} host
 * @param {(event: import("./job.mjs").Occurrence) => void} onEvent
 */
export function* xspaceChunks(job, host, onEvent) {
  const hostPlane = new Plane();
  const devicePlanes = job.devices.map(() => new Plane());
  /** @type {Encoding[]} */
  const encodings = [];
  for (const step of job.steps()) {
    for (const event of step) {
      const { site } = event;
      encodings[site.id] ??= (devicePlanes[site.lane.device ?? -1] ?? hostPlane).encode(site);
      putEvent(/** @type {Encoding} */ (encodings[site.id]), event);
      onEvent(event);
    }
  }
  yield* hostPlane.finish(0, "/host:CPU");
  for (const [i, plane] of devicePlanes.entries()) yield* plane.finish(i + 1, `/device:GPU:${i}`);
  yield bytesField(4, `host${host}`);
}
