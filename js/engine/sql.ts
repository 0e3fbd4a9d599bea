/** The owner's side of queries: SQLite is fetched and compiled for the first one. */

import type { Assets, Cancellable } from "./api.js";
import type { ParametersOf, ReplyOf } from "./calls.js";
import type { Connection } from "./connection.js";
import { TracelaneError } from "./errors.js";
import type { SqlOptions, SqlParameters } from "./sql-types.js";
import { wasmModule } from "./wasm-module.js";

type Options = SqlOptions & Cancellable;

/** A list stands for the parameters alone. */
export function sqlOptions(options: Options | SqlParameters | undefined): Options {
  return Array.isArray(options) ? { parameters: options } : { ...(options as Options) };
}

/** The engine counts bytes, and a caller indexes a string. */
function withTextOffset(error: unknown, query: string): unknown {
  if (!(error instanceof TracelaneError) || error.offset === null) return error;
  const before = new TextEncoder().encode(query).subarray(0, error.offset);
  const offset = new TextDecoder("utf-8", { ignoreBOM: true }).decode(before).length;
  return new TracelaneError(error.code, error.message, { offset });
}

export class SqlClient {
  readonly #connection: Connection;
  readonly #wasm: Assets["sqlWasm"];
  #ready: Promise<unknown> | undefined;

  constructor(connection: Connection, wasm: Assets["sqlWasm"]) {
    this.#connection = connection;
    this.#wasm = wasm;
  }

  async run(parameters: ParametersOf<"sql"> & Cancellable): Promise<ReplyOf<"sql">> {
    await this.ready();
    return this.#connection.call("sql", parameters).catch((error: unknown) => {
      throw withTextOffset(error, parameters.query);
    });
  }

  async ready(): Promise<void> {
    if (!this.#connection.isRemote) await (this.#ready ??= this.#load());
  }

  async #load(): Promise<unknown> {
    const wasm = await wasmModule(this.#wasm, "sqlWasm").catch((error: unknown) => {
      // The next query tries again.
      this.#ready = undefined;
      throw error;
    });
    return this.#connection.request({ kind: "sql", wasm });
  }
}
