/** Writes rows as Parquet, one row group at a time. */

import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";

/** A row group is whole in memory while it is encoded, so it ends at either limit. */
const MOST_GROUP_ROWS = 65_536;
const MOST_GROUP_BYTES = 16 << 20;

type Cell = string | number | bigint | boolean | null;

/** `Shared` is what the rows of a batch have in common. */
export interface Column<Row, Shared = unknown> extends Omit<SchemaElement, "name"> {
  cell(row: Row, shared: Shared): Cell;
}

export const text = { type: "BYTE_ARRAY", converted_type: "UTF8" } as const;
export const int64 = { type: "INT64" } as const;
export const optional = { repetition_type: "OPTIONAL" } as const;

export const bigOrNull = (value: number | null) => (value === null ? null : BigInt(value));

/** Hands over what was written so far, and goes on counting the file's offsets. */
class DrainingWriter extends ByteWriter {
  drain(): Uint8Array {
    const bytes = this.getBytes().slice();
    this.index = 0;
    return bytes;
  }
}

export class ParquetFile<Row, Shared> {
  readonly #writer = new DrainingWriter();
  readonly #file: ParquetWriter;
  readonly #group: { name: string; column: Column<Row, Shared>; data: Cell[] }[];
  #groupBytes = 0;

  constructor(rowName: string, columns: Record<string, Column<Row, Shared>>) {
    this.#group = Object.entries(columns).map(([name, column]) => ({ name, column, data: [] }));
    const fields = this.#group.map(
      ({ name, column: { type, converted_type, repetition_type } }) => ({
        name,
        type,
        converted_type,
        repetition_type: repetition_type ?? "REQUIRED",
      }),
    );
    const schema = [{ name: rowName, num_children: fields.length }, ...fields];
    this.#file = new ParquetWriter({ writer: this.#writer, schema });
  }

  /** Gives a piece of the file if these rows fill a group. `sizeBytes` is roughly theirs. */
  async *add(rows: readonly Row[], shared: Shared, sizeBytes: number): AsyncGenerator<Uint8Array> {
    for (const { column, data } of this.#group) {
      for (const row of rows) data.push(column.cell(row, shared));
    }
    this.#groupBytes += sizeBytes;
    if (this.#group[0]!.data.length < MOST_GROUP_ROWS && this.#groupBytes < MOST_GROUP_BYTES)
      return;
    await this.#writeGroup();
    yield this.#writer.drain();
  }

  /** The last piece. */
  async finish(): Promise<Uint8Array> {
    await this.#writeGroup();
    await this.#file.finish();
    return this.#writer.drain();
  }

  async #writeGroup(): Promise<void> {
    const columnData = this.#group.map(({ name, data }) => ({ name, data }));
    await this.#file.write({ columnData, rowGroupSize: 2 * MOST_GROUP_ROWS });
    for (const each of this.#group) each.data = [];
    this.#groupBytes = 0;
  }
}
