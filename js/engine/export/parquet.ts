/** One row per event. This module, and with it the Parquet library, loads on first use. */

import type { Track, TraceInfo } from "../types.js";
import { EventGroup, type Field, NO_EVENT } from "./event-group.js";
import {
  type Cell,
  type Chunk,
  flagChunk,
  indexedChunk,
  integerChunk,
  sharedChunk,
} from "./parquet-chunks.js";
import { longAt, type Longs } from "./parquet-encodings.js";
import { type ColumnType, int64, optional, ParquetFile, text } from "./parquet-file.js";

const WORD = 2 ** 32;
/** Below this high word, a double holds picoseconds and divides them exactly. */
const MOST_EXACT_HIGH = 2 ** 20;

export interface TableLabels {
  run: string;
  info: TraceInfo;
  trackById(id: number): Promise<Track>;
}

interface Source {
  labels: TableLabels;
  group: EventGroup;
  tracks: Track[];
  /** Of each row, in each list. */
  places: Record<"tracks" | "types" | "steps" | "owners", Int32Array>;
  startPs: Longs;
}

interface Column extends ColumnType {
  chunk: (source: Source) => Chunk;
}

const int32 = { type: "INT32" } as const;

const timesOf = (group: EventGroup, field: Field): Longs => ({
  low: group.words(field),
  high: group.words(field, "high"),
});

const unsigned = (low: Int32Array): Longs => ({ low, high: new Int32Array(low.length) });

function ofTrack(type: ColumnType, cell: (track: Track, labels: TableLabels) => Cell): Column {
  const chunk = ({ tracks, labels, places }: Source) =>
    sharedChunk(
      type.type!,
      tracks.map((track) => cell(track, labels)),
      places.tracks,
    );
  return { ...type, chunk };
}

function ofList<List extends "types" | "steps" | "owners">(
  type: ColumnType,
  list: List,
  cell: (entry: EventGroup[List][number]) => Cell,
): Column {
  const chunk = ({ group, places }: Source) =>
    sharedChunk(type.type!, group[list].map(cell), places[list]);
  return { ...type, chunk };
}

function relatives(group: EventGroup, field: Field): Chunk {
  const ids = group.words(field);
  const presence = new Int32Array(ids.length);
  let count = 0;
  for (let row = 0; row < ids.length; row++) {
    if (ids[row] === NO_EVENT) continue;
    presence[row] = 1;
    ids[count++] = ids[row]!;
  }
  return integerChunk(unsigned(ids.subarray(0, count)), presence);
}

function unixStarts({ group, startPs }: Source): Chunk {
  const [low, high] = [new Int32Array(group.rows), new Int32Array(group.rows)];
  const presence = new Int32Array(group.rows);
  let count = 0;
  let end = 0;
  for (const [, rows, originUnixNs] of group.tracks) {
    const first = end;
    end += rows;
    if (originUnixNs === undefined) continue;
    presence.fill(1, first, end);
    const originNs = BigInt(originUnixNs);
    const [originLow, originHigh] = [Number(BigInt.asUintN(32, originNs)), Number(originNs >> 32n)];
    for (let row = first; row < end; row++, count++) {
      const highPs = startPs.high[row]!;
      const startNs =
        highPs >= 0 && highPs < MOST_EXACT_HIGH
          ? Math.floor((highPs * WORD + (startPs.low[row]! >>> 0)) / 1000)
          : undefined;
      if (startNs === undefined) {
        const unixNs = originNs + longAt(startPs, row) / 1000n;
        low[count] = Number(BigInt.asIntN(32, unixNs));
        high[count] = Number(unixNs >> 32n);
      } else {
        low[count] = originLow + startNs;
        high[count] = originHigh + Math.floor((originLow + startNs) / WORD);
      }
    }
  }
  return integerChunk({ low: low.subarray(0, count), high: high.subarray(0, count) }, presence);
}

const columns: Record<string, Column> = {
  run: ofTrack(text, (_, { run }) => run),
  host: ofTrack(text, (track, { info }) => info.hosts[track.host]!.name),
  process: ofTrack(text, (track, { info }) => info.processes[track.process]!.name),
  track: ofTrack(text, (track) => track.name),
  track_id: ofTrack(int32, (track) => track.id),
  kind: ofTrack(text, (track) => track.kind),
  derived: {
    type: "BOOLEAN",
    chunk: ({ tracks, places }) =>
      flagChunk(
        tracks.map((track) => track.derived),
        places.tracks,
      ),
  },
  step: ofList({ ...text, ...optional }, "steps", ([name]) => name ?? null),
  step_number: ofList({ ...int64, ...optional }, "steps", ([, , number]) =>
    number === undefined ? null : BigInt(number),
  ),
  name: ofList(text, "types", ([name]) => name),
  category: ofList(text, "types", ([, category]) => category),
  depth: { ...int32, chunk: ({ group }) => integerChunk(unsigned(group.words("depth"))) },
  start_ps: { ...int64, chunk: ({ startPs }) => integerChunk(startPs) },
  duration_ps: { ...int64, chunk: ({ group }) => integerChunk(timesOf(group, "durationPs")) },
  self_ps: { ...int64, chunk: ({ group }) => integerChunk(timesOf(group, "selfPs")) },
  start_unix_ns: { ...int64, ...optional, chunk: unixStarts },
  args: { ...text, chunk: ({ group }) => indexedChunk(group.args, group.words("args")) },
  id: { ...int64, chunk: ({ group }) => integerChunk(unsigned(group.words("id"))) },
  parent: { ...int64, ...optional, chunk: ({ group }) => relatives(group, "parent") },
  launch: { ...int64, ...optional, chunk: ({ group }) => relatives(group, "launch") },
  step_kind: ofList({ ...text, ...optional }, "steps", ([, kind]) => kind ?? null),
  op: ofList(text, "owners", ([op]) => op),
  module: ofList(text, "owners", ([, module]) => module),
};

export async function* parquetPieces(
  pieces: AsyncIterable<Uint8Array>,
  labels: TableLabels,
): AsyncGenerator<Uint8Array, void> {
  const file = new ParquetFile("event", columns);
  for await (const piece of pieces) {
    const group = new EventGroup(piece);
    const tracks = [];
    for (const [id] of group.tracks) tracks.push(await labels.trackById(id));
    const places = {
      tracks: group.trackPlaces(),
      types: group.words("type"),
      steps: group.words("step"),
      owners: group.words("owner"),
    };
    const source = { labels, group, tracks, places, startPs: timesOf(group, "startPs") };
    const chunks = Object.values(columns).map(({ chunk }) => chunk(source));
    yield file.addChunks(group.rows, chunks);
  }
  yield await file.finish();
}
