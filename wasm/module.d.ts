/** The Embind surface of the Wasm module. One module holds one trace. */

import type { View } from "../js/engine/types.js";

/** JSON text: `{"value": ...}`, or `{"error": {"code", "message", "file", "offset"}}`. */
export type Reply = string;

export interface Session {
  /**
   * Runs the named operation with JSON parameters, and gives a `Reply` as UTF-8 that aliases the
   * heap. The `*_calls.cc` files list the operations.
   */
  call(name: string, parametersJson: string): Uint8Array;
  /** The heap address of a buffer for the next `push`, of at least this size; 0 if memory ran out. */
  inputBuffer(sizeBytes: number): number;
  /** Feeds that buffer to the open file. The value is `false` once the rest of it is not needed. */
  push(sizeBytes: number): Reply;
  /** The arrays of the last `call("view")`. They alias the heap: copy them before the next call. */
  viewArrays(): Pick<View, "slices" | "counters">;
  /** The bytes of the last `call("exportNext")`. They alias the heap too. */
  outputBytes(): Uint8Array;
}

export interface TracelaneModule {
  HEAPU8: Uint8Array;
  Session: new () => Session;
}

export interface ModuleOptions {
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
  ): object;
  printErr?(line: string): void;
}

export default function createModule(options: ModuleOptions): Promise<TracelaneModule>;
