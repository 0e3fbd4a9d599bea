/**
 * The worker's end of wasm/file_bridge.cc: a file that the engine reads at any place, and SQLite
 * over it. Only a few blocks of it are in memory at a time.
 */

import type { TracelaneModule } from "../../../wasm/module.js";
import { readFailure } from "../errors.js";
import type { Pass } from "./pass.js";
import { openSeekable } from "./seekable.browser.js";
import { SqlModule } from "./sql-module.js";

/** In a browser each read is a trip to another process, and SQLite asks for 4 KiB at a time. */
const BLOCK_BYTES = 256 << 10;
const BLOCKS_KEPT = 64;
/** `SqliteFile::Status::kFailed` */
const FAILED_BATCH = Uint8Array.of(2);

/** What `openSeekable` gives: the source itself or, without one, an empty file for a copy. */
export interface SeekableFile {
  readonly sizeBytes: number;
  append(bytes: Uint8Array): void;
  /** It is shorter at the file's end. */
  read(offset: number, sizeBytes: number): Uint8Array;
  close(): void;
}

/** wasm/sql/file_exports.cc */
interface FileExports {
  statementRoom(sizeBytes: number): number;
  nextBatch(): number;
  batchAddress(): number;
}

export class RandomAccess implements NonNullable<TracelaneModule["randomAccess"]> {
  #file: SeekableFile | undefined;
  #sqlite: SqlModule<FileExports> | undefined;
  /** By their index, the most recently used last. */
  readonly #blocks = new Map<number, Uint8Array>();
  readonly #everRead = new Set<number>();
  #batch: Uint8Array = FAILED_BATCH;
  #isInPlace = false;
  /** An exception must not pass through the engine, so the first waits here. */
  #failure: { cause: unknown } | undefined;

  constructor(
    private readonly pass: Pass,
    /** Only `nextBatch` needs it. */
    private readonly sqlWasm?: WebAssembly.Module,
  ) {}

  open(mayBeInPlace: boolean): boolean {
    const direct = mayBeInPlace && !this.pass.inflatesElsewhere ? this.pass.file.direct : undefined;
    this.close();
    this.#guarded(() => (this.#file = openSeekable(direct)));
    return (this.#isInPlace = direct !== undefined);
  }

  append(bytes: Uint8Array): void {
    this.#guarded(() => this.#file?.append(bytes));
  }

  sizeBytes(): number {
    return this.#file?.sizeBytes ?? 0;
  }

  read(offset: number, into: Uint8Array): number {
    let count = 0;
    while (count < into.length) {
      const within = (offset + count) % BLOCK_BYTES;
      const part = this.#block(Math.floor((offset + count) / BLOCK_BYTES)).subarray(
        within,
        within + into.length - count,
      );
      if (part.length === 0) break;
      into.set(part, count);
      count += part.length;
    }
    return count;
  }

  nextBatch(statement: Uint8Array): number {
    this.#batch = FAILED_BATCH;
    this.#guarded(() => {
      const sqlite = (this.#sqlite ??= this.#startSqlite());
      sqlite
        .bytesAt(sqlite.exports.statementRoom(statement.length), statement.length)
        .set(statement);
      const sizeBytes = sqlite.exports.nextBatch();
      this.#batch = sqlite.bytesAt(sqlite.exports.batchAddress(), sizeBytes);
    });
    return this.#batch.length;
  }

  copyBatch(into: Uint8Array): void {
    into.set(this.#batch);
  }

  close(): void {
    this.#file?.close();
    this.#file = this.#sqlite = undefined;
    this.#blocks.clear();
  }

  throwAnyFailure(): void {
    if (this.#failure) throw readFailure(this.pass.file.path, this.#failure.cause);
  }

  #guarded(work: () => unknown): void {
    try {
      if (!this.#failure) work();
    } catch (cause) {
      this.#failure = { cause };
    }
  }

  #startSqlite(): SqlModule<FileExports> {
    const read = (offset: number, address: number, sizeBytes: number): number =>
      this.read(offset, sqlite.bytesAt(address, sizeBytes));
    const sqlite: SqlModule<FileExports> = new SqlModule(this.sqlWasm!, {
      file: { read, sizeBytes: () => this.sizeBytes() },
    });
    return sqlite;
  }

  #block(index: number): Uint8Array {
    let block = this.#blocks.get(index);
    if (!block) {
      this.#guarded(() => (block = this.#file?.read(index * BLOCK_BYTES, BLOCK_BYTES)));
      block ??= new Uint8Array();
      if (this.#isInPlace && !this.#everRead.has(index)) this.pass.onBytes(block.length);
      this.#everRead.add(index);
      if (this.#blocks.size === BLOCKS_KEPT) this.#blocks.delete(this.#blocks.keys().next().value!);
    }
    this.#blocks.delete(index);
    this.#blocks.set(index, block);
    return block;
  }
}
