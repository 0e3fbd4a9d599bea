/**
 * Runs the module of wasm/sql beside the engine, and carries the messages of core/sql/wire.h
 * between their memories. Each query has an instance to itself. Dropping that cancels it, returns
 * its memory, and is all that a failure needs.
 */

import type { TracelaneModule } from "../../../wasm/module.js";
import { messageOf, TracelaneError } from "../errors.js";
import { errorReply } from "../reply.js";
import { SqlModule } from "./sql-module.js";

/** wasm/sql/exports.cc */
interface SqlExports {
  textRoom(sizeBytes: number): number;
  run(): number;
}

/** An instance that has not grown past this is kept for the next query. */
const MOST_IDLE_BYTES = 32 << 20;

/** The engine itself broke, while it answered the query. */
class EngineFailure extends Error {}

class SqlInstance {
  readonly #module: SqlModule<SqlExports>;
  readonly #engine: TracelaneModule;
  #responseBytes = 0;

  constructor(wasm: WebAssembly.Module, engine: TracelaneModule) {
    this.#engine = engine;
    const imports: WebAssembly.Imports = {
      engine: {
        ask: (address: number, sizeBytes: number) => this.#ask(address, sizeBytes),
        copyResponse: (address: number) => this.#copyResponse(address),
      },
    };
    this.#module = new SqlModule(wasm, imports);
  }

  get memoryBytes(): number {
    return this.#module.exports.memory.buffer.byteLength;
  }

  start(parameters: string): void {
    const bytes = new TextEncoder().encode(parameters);
    this.#module.bytesAt(this.#module.exports.textRoom(bytes.length), bytes.length).set(bytes);
  }

  /** The reply, or null where the query has paused. */
  run(): string | null {
    const sizeBytes = this.#module.exports.run();
    if (sizeBytes === 0) return null;
    return new TextDecoder().decode(
      this.#module.bytesAt(this.#module.exports.textRoom(sizeBytes), sizeBytes),
    );
  }

  #ask(address: number, sizeBytes: number): number {
    const room = this.#engine.sqlRequestRoom(sizeBytes);
    if (room === 0) throw new RangeError("the profile leaves no room for it");
    this.#engine.HEAPU8.set(this.#module.bytesAt(address, sizeBytes), room);
    try {
      return (this.#responseBytes = this.#engine.sqlAnswer());
    } catch (cause) {
      throw new EngineFailure(messageOf(cause), { cause });
    }
  }

  #copyResponse(address: number): void {
    const from = this.#engine.sqlResponseAddress();
    const response = this.#engine.HEAPU8.subarray(from, from + this.#responseBytes);
    this.#module.bytesAt(address, response.length).set(response);
  }
}

export class SqlHost {
  readonly #wasm: WebAssembly.Module;
  readonly #engine: TracelaneModule;
  readonly #paused = new Map<number, SqlInstance>();
  #idle: SqlInstance | undefined;

  constructor(wasm: WebAssembly.Module, engine: TracelaneModule) {
    this.#wasm = wasm;
    this.#engine = engine;
  }

  /** One slice of a query, from inside the engine's call. The reply, or null where it has paused. */
  run(ticket: number, parameters: string): string | null {
    try {
      const instance = this.#paused.get(ticket) ?? this.#start(parameters);
      this.#paused.delete(ticket);
      const reply = instance.run();
      if (reply === null) this.#paused.set(ticket, instance);
      else if (instance.memoryBytes <= MOST_IDLE_BYTES) this.#idle = instance;
      return reply;
    } catch (error) {
      if (error instanceof EngineFailure) throw error;
      const message = `The query is too large or too deeply nested to run (${messageOf(error)}).`;
      return errorReply(new TracelaneError("limit-exceeded", message));
    }
  }

  cancel(ticket: number): void {
    this.#paused.delete(ticket);
  }

  #start(parameters: string): SqlInstance {
    const instance = this.#idle ?? new SqlInstance(this.#wasm, this.#engine);
    this.#idle = undefined;
    instance.start(parameters);
    return instance;
  }
}
