/** The Wasm module as the worker uses it. No view of the heap outlives a call: growth detaches it. */

import createModule, {
  type Endpoint,
  type ImageFile,
  type SpillFile,
  type TracelaneModule,
} from "../../../wasm/module.js";
import type { CallName, ReplyOf } from "../calls.js";
import type { Response } from "../protocol.js";
import { valueOf } from "../reply.js";
import { SqlHost } from "./sql-host.js";

const utf8 = new TextDecoder();

export class Engine {
  readonly #module: TracelaneModule;
  readonly #endpoint: Endpoint;
  #sql: SqlHost | undefined;

  private constructor(module: TracelaneModule) {
    this.#module = module;
    this.#endpoint = new module.Endpoint();
    module.spillFile = { write: () => false, read() {} };
  }

  static async start(wasm: WebAssembly.Module, printErr: (line: string) => void): Promise<Engine> {
    const module = await new Promise<TracelaneModule>((resolve, reject) => {
      createModule({
        printErr,
        instantiateWasm(imports, receive) {
          WebAssembly.instantiate(wasm, imports)
            .then((instance) => receive(instance, wasm))
            .catch(reject);
          return {};
        },
      }).then(resolve, reject);
    });
    return new Engine(module);
  }

  get memoryBytes(): number {
    return this.#module.HEAPU8.length;
  }

  /** The call "sql" needs this module. */
  addSql(wasm: WebAssembly.Module): void {
    this.#sql = new SqlHost(wasm, this.#module);
  }

  setRandomAccess(access: TracelaneModule["randomAccess"]): void {
    this.#module.randomAccess = access;
  }

  setSpillFile(file: SpillFile): void {
    this.#module.spillFile = file;
  }

  /** The call "expectImage" needs it, and its trace then does. */
  setImageFile(file: ImageFile): void {
    this.#module.imageFile = file;
  }

  /** Runs a call, or one slice of it. Null where it has paused, and is to be made again. */
  respond(ticket: number, name: CallName, parameters: string): Response | null {
    let sqlReply = null as string | null;
    this.#module.runQuery = () => (sqlReply = this.#sql!.run(ticket, parameters)) !== null;
    const bytes = this.#endpoint.call(ticket, name, parameters);
    this.#module.runQuery = undefined;
    if (bytes.length === 0) return null;
    const reply = sqlReply ?? utf8.decode(bytes);
    const views = Object.entries(this.#endpoint.buffers());
    return {
      reply,
      buffers: Object.fromEntries(views.map(([path, view]) => [path, view.slice()])),
    };
  }

  /** Forgets a paused call. */
  cancel(ticket: number): void {
    this.#endpoint.cancel(ticket);
    this.#sql?.cancel(ticket);
  }

  /** For the calls of a load, which never pause. */
  respondAtOnce(name: CallName, parameters = "{}"): Response {
    return this.respond(0, name, parameters)!;
  }

  value<Name extends CallName>(name: Name, parameters?: string): ReplyOf<Name> {
    return valueOf(this.respondAtOnce(name, parameters));
  }

  /** Those of the image that is being written. Each lies in the heap, and lasts until the next call. */
  *imageFrames(): Generator<Uint8Array> {
    for (;;) {
      valueOf({ reply: utf8.decode(this.#endpoint.call(0, "imageNext", "{}")) });
      const frame = this.#endpoint.buffers().bytes as Uint8Array;
      if (frame.length === 0) return;
      yield frame;
    }
  }

  /** Room in the heap for the next `push`. */
  reserve(sizeBytes: number): Uint8Array {
    const address = this.#endpoint.reserve(sizeBytes);
    // The engine reports the failure as its own error, with advice.
    if (address === 0) this.push(0);
    return this.#module.HEAPU8.subarray(address, address + sizeBytes);
  }

  /** `push` for bytes that lie outside the heap. */
  write(bytes: Uint8Array): boolean {
    this.reserve(bytes.length).set(bytes);
    return this.push(bytes.length);
  }

  /** Decodes that many reserved bytes. False once the rest of the file is not needed. */
  push(sizeBytes: number): boolean {
    return valueOf({ reply: this.#endpoint.push(sizeBytes) });
  }
}
