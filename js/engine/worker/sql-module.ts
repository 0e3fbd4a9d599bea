/** One instance of the module of wasm/sql. */

/** WASI's ENOSYS. */
const NOT_IMPLEMENTED = 52;

export class SqlModule<Exports> {
  readonly exports: Exports & { memory: WebAssembly.Memory; _initialize(): void };
  #heap = new Uint8Array();

  constructor(wasm: WebAssembly.Module, imports: WebAssembly.Imports) {
    // The C library names some calls of an operating system. There is none, so each fails.
    for (const { module, name } of WebAssembly.Module.imports(wasm)) {
      (imports[module] ??= {})[name] ??= () => NOT_IMPLEMENTED;
    }
    this.exports = new WebAssembly.Instance(wasm, imports).exports as typeof this.exports;
    this.exports._initialize();
  }

  /** Addresses past 2 GiB come as negative numbers. */
  bytesAt(address: number, sizeBytes: number): Uint8Array {
    // Growth leaves the old view empty.
    if (this.#heap.length === 0) this.#heap = new Uint8Array(this.exports.memory.buffer);
    return this.#heap.subarray(address >>> 0, (address >>> 0) + sizeBytes);
  }
}
