/** The Wasm module as the worker uses it. No view of the heap outlives a call: growth detaches it. */

import createModule, { type Session, type TracelaneModule } from "../../../wasm/module.js";
import type { Response } from "../protocol.js";
import { valueOf } from "../reply.js";

const utf8 = new TextDecoder();

/** Replaces each typed array under `value` with a copy, and lists the copies' buffers. */
function copyArrays<Value extends object>(value: Value, buffers: ArrayBuffer[]): Value {
  const entries = Object.entries(value).map(([key, member]: [string, object]) => {
    if (!ArrayBuffer.isView(member)) return [key, copyArrays(member, buffers)];
    const copy = (member as Uint8Array).slice();
    buffers.push(copy.buffer);
    return [key, copy];
  });
  return Object.fromEntries(entries) as Value;
}

export class Engine {
  readonly #module: TracelaneModule;
  readonly #session: Session;

  private constructor(module: TracelaneModule) {
    this.#module = module;
    this.#session = new module.Session();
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

  #call(name: string, parameters: string): string {
    return utf8.decode(this.#session.call(name, parameters));
  }

  value<Value>(name: string, parameters = "{}"): Value {
    return valueOf(this.#call(name, parameters));
  }

  /** Runs an operation. The buffers of any arrays in the response are added to `buffers`. */
  respond(name: string, parameters: string, buffers: ArrayBuffer[] = []): Response {
    const reply = this.#call(name, parameters);
    if (reply.startsWith('{"error"')) return { reply };
    if (name === "view") return { reply, arrays: copyArrays(this.#session.viewArrays(), buffers) };
    if (name !== "exportNext") return { reply };
    const bytes = this.#session.outputBytes().slice();
    buffers.push(bytes.buffer);
    return { reply, bytes };
  }

  /** Room in the heap for the next `push`. */
  reserve(sizeBytes: number): Uint8Array {
    const address = this.#session.inputBuffer(sizeBytes);
    // The engine reports the failure as its own error, with advice.
    if (address === 0) this.push(0);
    return this.#module.HEAPU8.subarray(address, address + sizeBytes);
  }

  /** Decodes that many reserved bytes. False once the rest of the file is not needed. */
  push(sizeBytes: number): boolean {
    return valueOf(this.#session.push(sizeBytes));
  }
}
