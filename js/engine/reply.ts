/** The JSON that crosses the Wasm boundary. */

import { TracelaneError } from "./errors.js";
import type { Response } from "./protocol.js";

type Failure = Pick<TracelaneError, "code" | "message" | "file" | "offset">;

type Members = Record<string, unknown>;

function place(value: Members, path: string, array: ArrayBufferView): void {
  const keys = path.split(".");
  const last = keys.pop()!;
  let owner = value;
  for (const key of keys) owner = (owner[key] ??= {}) as Members;
  owner[last] = array;
}

/** The value of a response, with its buffers in their places. Throws its error. */
export function valueOf<Value>({ reply, buffers = {} }: Response): Value {
  const { value, error } = JSON.parse(reply) as { value: Value; error?: Failure };
  if (error) throw new TracelaneError(error.code, error.message, error);
  for (const [path, array] of Object.entries(buffers)) place(value as Members, path, array);
  return value;
}

export function errorReply({ code, message, file, offset }: Failure): string {
  return JSON.stringify({ error: { code, message, file, offset } });
}

/** Plain JSON would turn NaN and Infinity into null, which means "not given". */
export function encodeParameters(parameters: object): string {
  return JSON.stringify(parameters, (key, value: unknown) => {
    if (Number.isNaN(value) || typeof value === "bigint") {
      throw new TracelaneError("invalid-argument", `"${key}" must be a number.`);
    }
    if (value === Infinity || value === -Infinity) {
      return Math.sign(value) * Number.MAX_SAFE_INTEGER;
    }
    return ArrayBuffer.isView(value) ? Array.from(value as Uint32Array) : value;
  });
}
