/** Writes a Parquet file, and hands it over one row group at a time. */

import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import { type Cell, type Chunk, writeChunk } from "./parquet-chunks.js";
import { snappy } from "./snappy.js";

export type ColumnType = Omit<SchemaElement, "name">;

export const text = { type: "BYTE_ARRAY", converted_type: "UTF8" } as const;
export const int64 = { type: "INT64" } as const;
export const optional = { repetition_type: "OPTIONAL" } as const;

export class ParquetFile {
  readonly #writer = new ByteWriter();
  readonly #file: ParquetWriter;
  readonly #fields: SchemaElement[];

  constructor(rowName: string, columns: Record<string, ColumnType>) {
    this.#fields = Object.entries(columns).map(
      ([name, { type, converted_type, repetition_type = "REQUIRED" }]) => ({
        name,
        type,
        converted_type,
        repetition_type,
      }),
    );
    const schema = [{ name: rowName, num_children: this.#fields.length }, ...this.#fields];
    const compressors = { SNAPPY: snappy };
    this.#file = new ParquetWriter({ writer: this.#writer, schema, compressors });
  }

  /** A group as the cells of each column, which the library encodes. */
  async addCells(columns: readonly Cell[][]): Promise<Uint8Array> {
    const columnData = this.#fields.map(({ name }, i) => ({ name, data: columns[i]! }));
    await this.#file.write({ columnData, rowGroupSize: Infinity });
    return this.#drain();
  }

  /** A group whose columns are encoded already. */
  addChunks(rows: number, chunks: readonly Chunk[]): Uint8Array {
    const startOffset = this.#writer.offset;
    const columns = this.#fields.map((field, i) =>
      writeChunk(this.#writer, field, rows, chunks[i]!),
    );
    this.#file.num_rows += BigInt(rows);
    this.#file.row_groups.push({
      columns,
      num_rows: BigInt(rows),
      total_byte_size: columns.reduce(
        (sum, each) => sum + each.meta_data!.total_uncompressed_size,
        0n,
      ),
      total_compressed_size: BigInt(this.#writer.offset - startOffset),
    });
    return this.#drain();
  }

  /** The last piece. */
  async finish(): Promise<Uint8Array> {
    await this.#file.finish();
    return this.#drain();
  }

  /** The writer goes on counting the file's offsets. */
  #drain(): Uint8Array {
    const bytes = this.#writer.getBytes().slice();
    this.#writer.index = 0;
    return bytes;
  }
}
