/** One pass over one file, from its first byte into the engine. */

import type { ByteRange } from "../calls.js";
import type { Chunk, ChunkRequest, InputFile } from "../protocol.js";
import type { Engine } from "./engine.js";
import { inflated } from "./inflate/shortcut.js";

export const CHUNK_BYTES = 1 << 20;
/** Most scans need only the head of a file. */
export const FIRST_CHUNK_BYTES = 64 << 10;
const CHUNKS_AHEAD = 4;

export interface Pass {
  engine: Engine;
  file: InputFile;
  index: number;
  isLastPass: boolean;
  /** Only these bytes, of a file that has `direct` set. */
  range?: ByteRange;
  /** The engine is to get the file's gzip already inflated. */
  inflatesElsewhere: boolean;
  onBytes: (count: number) => void;
}

type Read = (request: ChunkRequest) => Promise<Chunk> | Chunk;

/** Keeps several reads under way while the engine decodes. */
async function* chunksOf(pass: Pass, read: Read): AsyncGenerator<Uint8Array> {
  const { file, index, isLastPass } = pass;
  const ahead: Promise<Chunk>[] = [];
  let ordinal = 0;
  let endByte = pass.range?.startByte ?? 0;
  function requestChunk(sizeBytes: number): void {
    const startByte = endByte;
    endByte = Math.min(endByte + sizeBytes, pass.range?.endByte ?? Infinity);
    const request = { file: index, ordinal: ordinal++, startByte, endByte, isLastPass };
    const chunk = new Promise<Chunk>((resolve) => resolve(read(request)));
    // A failure counts only once its chunk is needed.
    chunk.catch(() => {});
    ahead.push(chunk);
  }

  requestChunk(FIRST_CHUNK_BYTES);
  for (;;) {
    const { bytes, sizeBytes } = await ahead.shift()!;
    file.sizeBytes ??= sizeBytes ?? null;
    if (!bytes || (pass.range && bytes.length === 0)) return;
    pass.onBytes(bytes.length);
    yield bytes;
    while (ahead.length < CHUNKS_AHEAD) requestChunk(CHUNK_BYTES);
  }
}

/** Feeds chunks that arrive asynchronously. */
export async function feedChunks(pass: Pass, read: Read): Promise<void> {
  const chunks = chunksOf(pass, read);
  for await (const bytes of pass.inflatesElsewhere ? inflated(pass.file, chunks) : chunks) {
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      if (!pass.engine.write(bytes.subarray(start, start + CHUNK_BYTES))) return;
    }
  }
}
