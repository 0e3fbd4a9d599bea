/** One row per event. This module, and with it the Parquet library, loads on first use. */

import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import type { Track, TraceInfo } from "../types.js";

/** A row group is whole in memory while it is encoded, so it ends at either limit. */
const MOST_GROUP_ROWS = 65_536;
const MOST_GROUP_BYTES = 16 << 20;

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
  ][];
}

export interface TableLabels {
  run: string;
  info: TraceInfo;
  trackById(id: number): Promise<Track>;
}

type Cell = string | number | bigint | boolean | null;

interface Source {
  labels: TableLabels;
  track: Track;
  originUnixNs: bigint | null;
}

interface Column extends Omit<SchemaElement, "name"> {
  cell(row: Batch["rows"][number], source: Source): Cell;
}

const text = { type: "BYTE_ARRAY", converted_type: "UTF8" } as const;
const int64 = { type: "INT64" } as const;
const optional = { repetition_type: "OPTIONAL" } as const;

const columns: Record<string, Column> = {
  run: { ...text, cell: (_, { labels }) => labels.run },
  host: { ...text, cell: (_, { labels, track }) => labels.info.hosts[track.host]!.name },
  process: { ...text, cell: (_, { labels, track }) => labels.info.processes[track.process]!.name },
  track: { ...text, cell: (_, { track }) => track.name },
  track_id: { type: "INT32", cell: (_, { track }) => track.id },
  kind: { ...text, cell: (_, { track }) => track.kind },
  derived: { type: "BOOLEAN", cell: (_, { track }) => track.derived },
  step: { ...text, ...optional, cell: (row) => row[2] },
  step_number: { ...int64, ...optional, cell: (row) => (row[3] === null ? null : BigInt(row[3])) },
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
};

const schema: SchemaElement[] = [
  { name: "event", num_children: Object.keys(columns).length },
  ...Object.entries(columns).map(([name, { type, converted_type, repetition_type }]) => ({
    name,
    type,
    converted_type,
    repetition_type: repetition_type ?? "REQUIRED",
  })),
];

/** Hands over what was written so far, and goes on counting the file's offsets. */
class DrainingWriter extends ByteWriter {
  drain(): Uint8Array {
    const bytes = this.getBytes().slice();
    this.index = 0;
    return bytes;
  }
}

export async function* parquetPieces(
  batches: AsyncIterable<Uint8Array>,
  labels: TableLabels,
): AsyncGenerator<Uint8Array, void> {
  const writer = new DrainingWriter();
  const file = new ParquetWriter({ writer, schema });
  const emptyGroup = () => Object.keys(columns).map((name) => ({ name, data: [] as Cell[] }));
  const writeGroup = () => file.write({ columnData: group, rowGroupSize: 2 * MOST_GROUP_ROWS });
  const decoder = new TextDecoder();
  let group = emptyGroup();
  let groupBytes = 0;

  for await (const bytes of batches) {
    const batch = JSON.parse(decoder.decode(bytes)) as Batch;
    const originUnixNs = batch.originUnixNs === undefined ? null : BigInt(batch.originUnixNs);
    const source = { labels, track: await labels.trackById(batch.track), originUnixNs };
    for (const { name, data } of group) {
      const column = columns[name]!;
      for (const row of batch.rows) data.push(column.cell(row, source));
    }
    groupBytes += bytes.length;
    if (group[0]!.data.length < MOST_GROUP_ROWS && groupBytes < MOST_GROUP_BYTES) continue;
    await writeGroup();
    group = emptyGroup();
    groupBytes = 0;
    yield writer.drain();
  }
  await writeGroup();
  await file.finish();
  yield writer.drain();
}
