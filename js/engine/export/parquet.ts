/** One row per event. This module, and with it the Parquet library, loads on first use. */

import type { Track, TraceInfo } from "../types.js";
import { bigOrNull, type Column, int64, optional, ParquetFile, text } from "./parquet-file.js";

/** Picoseconds come as text where a number would not be exact. */
type Picos = number | string;

/** A piece from core/export/event_table.cc. */
interface Batch {
  track: number;
  /** The Unix time of the trace's origin by the host's own clock, if its file says. */
  originUnixNs?: string;
  rows: [
    name: string,
    category: string,
    step: string | null,
    stepNumber: number | null,
    depth: number,
    start: Picos,
    duration: Picos,
    self: Picos,
    args: string,
    id: number,
    parent: number | null,
    launch: number | null,
    stepKind: string | null,
    op: string,
    module: string,
  ][];
}

export interface TableLabels {
  run: string;
  info: TraceInfo;
  trackById(id: number): Promise<Track>;
}

interface Source {
  labels: TableLabels;
  track: Track;
  originUnixNs: bigint | null;
}

const columns: Record<string, Column<Batch["rows"][number], Source>> = {
  run: { ...text, cell: (_, { labels }) => labels.run },
  host: { ...text, cell: (_, { labels, track }) => labels.info.hosts[track.host]!.name },
  process: { ...text, cell: (_, { labels, track }) => labels.info.processes[track.process]!.name },
  track: { ...text, cell: (_, { track }) => track.name },
  track_id: { type: "INT32", cell: (_, { track }) => track.id },
  kind: { ...text, cell: (_, { track }) => track.kind },
  derived: { type: "BOOLEAN", cell: (_, { track }) => track.derived },
  step: { ...text, ...optional, cell: (row) => row[2] },
  step_number: { ...int64, ...optional, cell: (row) => bigOrNull(row[3]) },
  name: { ...text, cell: (row) => row[0] },
  category: { ...text, cell: (row) => row[1] },
  depth: { type: "INT32", cell: (row) => row[4] },
  start_ps: { ...int64, cell: (row) => BigInt(row[5]) },
  duration_ps: { ...int64, cell: (row) => BigInt(row[6]) },
  self_ps: { ...int64, cell: (row) => BigInt(row[7]) },
  start_unix_ns: {
    ...int64,
    ...optional,
    cell: (row, { originUnixNs: origin }) =>
      origin === null ? null : origin + BigInt(row[5]) / 1000n,
  },
  args: { ...text, cell: (row) => row[8] },
  id: { ...int64, cell: (row) => BigInt(row[9]) },
  parent: { ...int64, ...optional, cell: (row) => bigOrNull(row[10]) },
  launch: { ...int64, ...optional, cell: (row) => bigOrNull(row[11]) },
  step_kind: { ...text, ...optional, cell: (row) => row[12] },
  op: { ...text, cell: (row) => row[13] },
  module: { ...text, cell: (row) => row[14] },
};

export async function* parquetPieces(
  batches: AsyncIterable<Uint8Array>,
  labels: TableLabels,
): AsyncGenerator<Uint8Array, void> {
  const file = new ParquetFile("event", columns);
  const decoder = new TextDecoder();
  for await (const bytes of batches) {
    const batch = JSON.parse(decoder.decode(bytes)) as Batch;
    const originUnixNs = batch.originUnixNs === undefined ? null : BigInt(batch.originUnixNs);
    const source = { labels, track: await labels.trackById(batch.track), originUnixNs };
    yield* file.add(batch.rows, source, bytes.length);
  }
  yield await file.finish();
}
