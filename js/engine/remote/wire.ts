/** A worker's messages as bytes: for each, the size of its JSON, that JSON, and its buffers. */

import type { FromWorker } from "../protocol.js";

const ARRAYS = { Uint8Array, Uint32Array, Float32Array, Float64Array };
const SIZE_BYTES = 4;

type Layout = [path: string, type: keyof typeof ARRAYS, sizeBytes: number];

export function encodeMessages(messages: readonly FromWorker[]): Uint8Array[] {
  return messages.flatMap((message) => {
    const buffers = Object.entries(("response" in message && message.response.buffers) || {});
    const layout = buffers.map(([path, array]) => [path, array.constructor.name, array.byteLength]);
    const bare =
      "response" in message ? { ...message, response: { reply: message.response.reply } } : message;
    const json = new TextEncoder().encode(JSON.stringify([bare, layout]));
    const arrays = [Uint32Array.of(json.length), json, ...buffers.map(([, array]) => array)];
    return arrays.map(
      ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength),
    );
  });
}

export function* decodeMessages(bytes: ArrayBuffer): Generator<FromWorker> {
  let at = 0;
  const take = (sizeBytes: number) => bytes.slice(at, (at += sizeBytes));
  while (at < bytes.byteLength) {
    const json = new TextDecoder().decode(take(new Uint32Array(take(SIZE_BYTES))[0]!));
    const [message, layout] = JSON.parse(json) as [FromWorker, Layout[]];
    const buffers = layout.map(
      ([path, type, size]) => [path, new ARRAYS[type](take(size))] as const,
    );
    if ("response" in message) message.response.buffers = Object.fromEntries(buffers);
    yield message;
  }
}
