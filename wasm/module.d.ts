/** The Embind surface of the Wasm module. One module holds one trace. */

/** JSON text: `{"value": ...}`, or `{"error": {"code", "message", "file", "offset"}}`. */
export type Reply = string;

/** Typed arrays, by where they belong in a reply's value, such as `slices.rows.track`. */
export type Buffers = Record<string, Uint8Array | Uint32Array | Float32Array | Float64Array>;

/** core/rpc/endpoint.h. The arrays that it gives alias the heap: copy them before the next call. */
export interface Endpoint {
  /** A `Reply` as UTF-8. It is empty where the call has paused, and is to be made again. */
  call(ticket: number, name: string, parametersJson: string): Uint8Array;
  /** Those of the last call. */
  buffers(): Buffers;
  /** Forgets a paused call. */
  cancel(ticket: number): void;
  /** The heap address of a buffer for the next `push`, of at least this size; 0 if memory ran out. */
  reserve(sizeBytes: number): number;
  /** Feeds that buffer to the open file. The value is `false` once the rest of it is not needed. */
  push(sizeBytes: number): Reply;
}

/** core/base/page.h. The views alias the heap. Whatever these throw ends the engine. */
export interface SpillFile {
  /** False where there is no room. */
  write(offset: number, bytes: Uint8Array): boolean;
  read(offset: number, into: Uint8Array): void;
}

/** core/import/image/image_pages.h, likewise. */
export interface ImageFile {
  sizeBytes: number;
  read(offset: number, into: Uint8Array): void;
  abandon(): void;
}

export interface TracelaneModule {
  HEAPU8: Uint8Array;
  Endpoint: new () => Endpoint;

  /** wasm/page_bridge.cc calls these. */
  spillFile: SpillFile;
  imageFile?: ImageFile;

  /** wasm/file_bridge.cc calls it while a file that needs random access is fed. The views alias the heap. */
  randomAccess?: {
    /** True where the file is there already. Else its bytes are appended first. */
    open(mayBeInPlace: boolean): boolean;
    append(bytes: Uint8Array): void;
    sizeBytes(): number;
    read(offset: number, into: Uint8Array): number;
    /** As in core/input/sqlite_file.h. It gives the batch's size, and `copyBatch` then brings it. */
    nextBatch(statement: Uint8Array): number;
    copyBatch(into: Uint8Array): void;
  };

  /** wasm/sql_bridge.cc calls it for each slice of the call "sql". True once the query has ended. */
  runQuery?: () => boolean;
  /** Meanwhile: the address of room for a request of core/sql/wire.h; 0 if memory ran out. */
  sqlRequestRoom(sizeBytes: number): number;
  /** Answers that request, and gives the size of the response. */
  sqlAnswer(): number;
  sqlResponseAddress(): number;
}

export interface ModuleOptions {
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): object;
  printErr?(line: string): void;
}

export default function createModule(options: ModuleOptions): Promise<TracelaneModule>;
