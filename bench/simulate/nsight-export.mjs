/** Writes simulated ranks as one SQLite export of Nsight Systems, through the `sqlite3` program. */

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { ensureTools } from "../../scripts/setup/tools.mjs";

/** The tables with events, and their columns in the order of schema 3.25. */
export const EVENT_TABLES = {
  CUPTI_ACTIVITY_KIND_KERNEL: `start, end, deviceId, contextId, greenContextId, streamId, correlationId,
    globalPid, demangledName, shortName, mangledName, launchType, cacheConfig, registersPerThread, gridX,
    gridY, gridZ, blockX, blockY, blockZ, staticSharedMemory, dynamicSharedMemory, localMemoryPerThread,
    localMemoryTotal, gridId, sharedMemoryExecuted, graphNodeId, sharedMemoryLimitConfig`,
  CUPTI_ACTIVITY_KIND_RUNTIME: `start, end, eventClass, globalTid, correlationId, nameId, returnValue,
    callchainId`,
  NVTX_EVENTS: `start, end, eventType, rangeId, category, color, text, globalTid, endGlobalTid, textId,
    domainId, uint64Value, int64Value, doubleValue, uint32Value, int32Value, floatValue, jsonTextId,
    jsonText, binaryData`,
};

/** @typedef {number | bigint | string | Buffer | null} Cell */
/** @typedef {Record<string, Record<string, Cell>[]>} Tables Rows by their table's name. */

/** @type {(pid: number, tid?: number) => bigint} */
export const globalId = (pid, tid = 0) => (1n << 48n) | (BigInt(pid) << 24n) | BigInt(tid);

/** @param {Cell} cell */
function literal(cell) {
  if (typeof cell === "string") return `'${cell.replaceAll("'", "''")}'`;
  return Buffer.isBuffer(cell) ? `x'${cell.toString("hex")}'` : String(cell);
}

/** @type {(path: string, statements: string) => string} */
export function runSqlite(path, statements) {
  ensureTools("sqlite3");
  return execFileSync("sqlite3", ["-bail", path], { input: statements, encoding: "utf8" });
}

/**
 * A table has the columns that `columns` gives it, else those that its rows use. Text under a column
 * that refers to StringIds is put there.
 * @type {(path: string, tables: Tables, columns?: Record<string, string>) => void}
 */
export function writeTables(path, tables, columns = {}) {
  /** @type {Map<string, number>} */
  const ids = new Map();
  /** @type {(entry: [string, Cell]) => string} */
  const valueOf = ([column, cell]) => {
    if (typeof cell !== "string" || !/^(nameId|textId|(demangled|short)Name)$/.test(column))
      return literal(cell);
    if (!ids.has(cell)) ids.set(cell, ids.size);
    return String(ids.get(cell));
  };
  const statements = Object.entries(tables).flatMap(([table, rows]) => [
    `CREATE TABLE ${table} (${columns[table] ?? [...new Set(rows.flatMap(Object.keys))].join()})`,
    ...rows.map(
      (row) =>
        `INSERT INTO ${table} (${Object.keys(row).join()}) VALUES (${Object.entries(row).map(valueOf).join()})`,
    ),
  ]);
  const strings = [
    "CREATE TABLE StringIds (id INTEGER NOT NULL PRIMARY KEY, value TEXT NOT NULL)",
    ...[...ids].map(([text, id]) => `INSERT INTO StringIds VALUES (${id}, ${literal(text)})`),
  ];
  rmSync(path, { force: true });
  runSqlite(path, ["BEGIN", ...strings, ...statements, "COMMIT;"].join(";\n"));
}

/**
 * The export has no allocations.
 * @type {(path: string, ranks: import("./rank.mjs").TraceEvent[][]) => void}
 */
export function writeNsightExport(path, ranks) {
  /** @type {Record<keyof EVENT_TABLES, Record<string, Cell>[]>} */
  const tables = {
    CUPTI_ACTIVITY_KIND_KERNEL: [],
    CUPTI_ACTIVITY_KIND_RUNTIME: [],
    NVTX_EVENTS: [],
  };
  for (const [rank, events] of ranks.entries()) {
    const globalTid = globalId(1000 + rank, 1000 + rank);
    for (const [opId, { cat, name, ts, dur, pid, tid, args }] of events.entries()) {
      if (dur === undefined) continue;
      const times = { start: ts * 1000, end: (ts + dur) * 1000 };
      const correlationId = args.correlation ?? null;
      if (cat === "kernel") {
        const place = { deviceId: pid, streamId: tid, globalPid: globalId(1000 + rank) };
        const shape = { gridX: 1056, gridY: 1, gridZ: 1, blockX: 256, blockY: 1, blockZ: 1 };
        const use = { registersPerThread: 32, staticSharedMemory: 0, dynamicSharedMemory: 0 };
        const row = { ...times, ...place, ...shape, ...use, correlationId, demangledName: name };
        tables.CUPTI_ACTIVITY_KIND_KERNEL.push(row);
      } else if (cat === "cuda_runtime") {
        const row = { ...times, eventClass: 0, globalTid, correlationId, nameId: `${name}_v7000` };
        tables.CUPTI_ACTIVITY_KIND_RUNTIME.push(row);
      } else {
        const text = `${name}, op_id = ${opId}`;
        tables.NVTX_EVENTS.push({ ...times, eventType: 59, text, globalTid, domainId: 0 });
      }
    }
  }
  writeTables(path, tables, EVENT_TABLES);
}
