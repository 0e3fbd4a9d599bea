/** One column of one row group, encoded from typed arrays. */

import { ByteWriter, type ParquetWriter, type SchemaElement } from "hyparquet-writer";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import { writePlain } from "hyparquet-writer/src/plain.js";
import {
  bitsFor,
  longAt,
  type Longs,
  writeDeltas,
  writeHybrid,
  writeRun,
} from "./parquet-encodings.js";
import { snappy } from "./snappy.js";

export type ColumnChunk = ParquetWriter["row_groups"][number]["columns"][number];
export type Cell = string | number | bigint | boolean | null;
type Physical = Exclude<Cell, string | null> | Uint8Array;

export interface Chunk {
  encoding: "RLE_DICTIONARY" | "DELTA_BINARY_PACKED" | "RLE" | "PLAIN";
  /** Those that are not null. */
  values: Uint8Array;
  valueCount: number;
  /** 1 for each row that has a value, else 0. It is needed only where some do and some do not. */
  presence?: Int32Array;
  dictionary?: { count: number; bytes: Uint8Array };
  min?: Physical;
  max?: Physical;
}

interface Dictionary {
  entries: Physical[];
  bytes: Uint8Array;
}

const ALL_NULL: Chunk = { encoding: "PLAIN", values: new Uint8Array(), valueCount: 0 };
const encoder = new TextEncoder();
const scratch = new ByteWriter();

function written(write: (out: ByteWriter) => void): Uint8Array {
  scratch.index = 0;
  write(scratch);
  return scratch.getBytes().slice();
}

/** Text goes by its bytes. */
function isLess(a: Physical, b: Physical): boolean {
  if (typeof a !== "object" || typeof b !== "object") return a < b;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a[at] ?? -1) < (b[at] ?? -1);
}

/** `dictionary` is in the PLAIN encoding already. */
export function indexedChunk(
  dictionary: NonNullable<Chunk["dictionary"]>,
  indexes: Int32Array,
): Chunk {
  const bits = Math.max(1, bitsFor(dictionary.count - 1));
  const values = written((out) => {
    out.appendUint8(bits);
    if (dictionary.count === 1) writeRun(out, 0, indexes.length, bits);
    else writeHybrid(out, indexes, bits);
  });
  return { encoding: "RLE_DICTIONARY", values, valueCount: indexes.length, dictionary };
}

/** In the PLAIN encoding. A buffer for each text would cost more than all the rows do. */
function encodeTexts(texts: readonly string[]): Dictionary {
  const bytes = new Uint8Array(texts.reduce((sum, text) => sum + 4 + 3 * text.length, 0));
  const view = new DataView(bytes.buffer);
  let at = 0;
  const entries = texts.map((text) => {
    const length = encoder.encodeInto(text, bytes.subarray(at + 4)).written;
    view.setUint32(at, length, true);
    return bytes.subarray(at + 4, (at += 4 + length));
  });
  return { entries, bytes: bytes.subarray(0, at) };
}

/** Leaves out the rows whose index is negative, and marks the others. */
function indexesOf(
  places: Int32Array,
  indexOfPlace: Int32Array,
  presence?: Int32Array,
): Int32Array {
  const indexes = new Int32Array(places.length);
  let count = 0;
  for (let row = 0; row < places.length; row++) {
    const index = indexOfPlace[places[row]!]!;
    if (index < 0) continue;
    indexes[count++] = index;
    if (presence) presence[row] = 1;
  }
  return indexes.subarray(0, count);
}

/** Each row takes one of a few cells, all of which are used. */
export function sharedChunk(
  type: NonNullable<SchemaElement["type"]>,
  cells: readonly Cell[],
  places: Int32Array,
): Chunk {
  const distinct = new Map<Cell, number>();
  const indexOfPlace = new Int32Array(cells.length);
  cells.forEach((cell, place) => {
    let index = cell === null ? -1 : distinct.get(cell);
    if (index === undefined) distinct.set(cell, (index = distinct.size));
    indexOfPlace[place] = index;
  });
  if (distinct.size === 0) return ALL_NULL;
  const presence = indexOfPlace.includes(-1) ? new Int32Array(places.length) : undefined;
  const isConstant = !presence && distinct.size === 1;
  const indexes = isConstant ? places : indexesOf(places, indexOfPlace, presence);
  const keys = [...distinct.keys()];
  const { entries, bytes } =
    type === "BYTE_ARRAY"
      ? encodeTexts(keys as string[])
      : {
          entries: keys as Physical[],
          bytes: written((out) => writePlain(out, keys, type, undefined)),
        };
  return {
    ...indexedChunk({ count: entries.length, bytes }, indexes),
    presence,
    min: entries.reduce((a, b) => (isLess(b, a) ? b : a)),
    max: entries.reduce((a, b) => (isLess(a, b) ? b : a)),
  };
}

/** As `sharedChunk`, for the one type that has no dictionary. */
export function flagChunk(flags: readonly boolean[], places: Int32Array): Chunk {
  const [min, max] = [!flags.includes(false), flags.includes(true)];
  const values = written((out) => {
    out.appendUint32(0);
    if (min === max) writeRun(out, +min, places.length, 1);
    else
      writeHybrid(
        out,
        places.map((place) => +flags[place]!),
        1,
      );
    out.view.setUint32(0, out.index - 4, true);
  });
  return { encoding: "RLE", values, valueCount: places.length, min, max };
}

/** The places of the least and the greatest. */
function extremesOf({ low, high }: Longs): [number, number] {
  let [least, most] = [0, 0];
  for (let at = 1; at < low.length; at++) {
    const upper = high[at]!;
    const lower = low[at]! >>> 0;
    if (upper === high[most] ? lower > low[most]! >>> 0 : upper > high[most]!) most = at;
    else if (upper === high[least] ? lower < low[least]! >>> 0 : upper < high[least]!) least = at;
  }
  return [least, most];
}

/** `longs` has no entry for a null. */
export function integerChunk(longs: Longs, presence?: Int32Array): Chunk {
  const { low } = longs;
  if (low.length === 0) return ALL_NULL;
  const [least, most] = extremesOf(longs);
  return {
    encoding: "DELTA_BINARY_PACKED",
    values: written((out) => writeDeltas(out, longs)),
    valueCount: low.length,
    presence,
    min: longAt(longs, least),
    max: longAt(longs, most),
  };
}

/** Writes its pages, and gives what the file's footer says of them. */
export function writeChunk(
  out: ByteWriter,
  { name, type, repetition_type }: SchemaElement,
  rows: number,
  { encoding, values, valueCount, presence, dictionary, min, max }: Chunk,
): ColumnChunk {
  const startOffset = out.offset;
  let savedBytes = 0;
  const writePage = (
    header: Omit<Parameters<typeof writePageHeader>[1], `${string}_page_size`>,
    body: Uint8Array,
    levels: Uint8Array = new Uint8Array(),
  ): void => {
    const packed = snappy(body);
    savedBytes += body.length - packed.length;
    writePageHeader(out, {
      ...header,
      uncompressed_page_size: levels.length + body.length,
      compressed_page_size: levels.length + packed.length,
    });
    out.appendBytes(levels);
    out.appendBytes(packed);
  };

  if (dictionary) {
    const dictionary_page_header = { num_values: dictionary.count, encoding: "PLAIN" } as const;
    writePage({ type: "DICTIONARY_PAGE", dictionary_page_header }, dictionary.bytes);
  }
  const dataOffset = out.offset;
  const levels = written((to) => {
    if (presence) writeHybrid(to, presence, 1);
    else if (repetition_type === "OPTIONAL") writeRun(to, valueCount > 0 ? 1 : 0, rows, 1);
  });
  const data_page_header_v2 = {
    num_values: rows,
    num_nulls: rows - valueCount,
    num_rows: rows,
    encoding,
    definition_levels_byte_length: levels.length,
    repetition_levels_byte_length: 0,
    is_compressed: true,
  };
  writePage({ type: "DATA_PAGE_V2", data_page_header_v2 }, values, levels);

  // The footer comes last, and must not keep each group's dictionary alive until then.
  const bound = (value?: Physical) => {
    if (typeof value === "object") return value.slice();
    return type === "INT32" && typeof value === "bigint" ? Number(value) : value;
  };
  return {
    file_offset: BigInt(startOffset),
    meta_data: {
      type: type!,
      encodings: dictionary ? ["PLAIN", encoding] : [encoding],
      path_in_schema: [name],
      codec: "SNAPPY",
      num_values: BigInt(rows),
      total_compressed_size: BigInt(out.offset - startOffset),
      total_uncompressed_size: BigInt(out.offset - startOffset + savedBytes),
      data_page_offset: BigInt(dataOffset),
      dictionary_page_offset: dictionary && BigInt(startOffset),
      statistics: {
        min_value: bound(min),
        max_value: bound(max),
        null_count: BigInt(rows - valueCount),
      },
      // Readers pass over a group by its dictionary only if this says that all pages use it.
      encoding_stats: [
        ...(dictionary
          ? [{ page_type: "DICTIONARY_PAGE", encoding: "PLAIN", count: 1 } as const]
          : []),
        { page_type: "DATA_PAGE_V2", encoding, count: 1 },
      ],
    },
  };
}
