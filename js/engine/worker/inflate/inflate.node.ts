import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";

const PIECE_BYTES = 1 << 20;

/** Node's zlib works in its thread pool. */
export async function* inflateElsewhere(
  chunks: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  let givenBytes = 0;
  async function* counted() {
    for await (const chunk of chunks) {
      givenBytes += chunk.length;
      yield chunk;
    }
  }
  const options = { chunkSize: PIECE_BYTES, highWaterMark: 2 * PIECE_BYTES };
  const gunzip = createGunzip(options);
  // A failure reaches the reader below.
  pipeline(counted, gunzip, () => {});
  yield* gunzip;
  // It would ignore them without a word.
  if (gunzip.bytesWritten !== givenBytes) throw new Error("Other bytes follow the gzip data.");
}
