/** One pass over one file, from its first byte into the engine. */

import type { Chunk, ChunkRequest, InputFile } from "../protocol.js";
import type { Engine } from "./engine.js";

export const CHUNK_BYTES = 1 << 20;
/** Most scans need only the head of a file. */
export const FIRST_CHUNK_BYTES = 16 << 10;
const CHUNKS_AHEAD = 4;

export interface Pass {
  engine: Engine;
  file: InputFile;
  index: number;
  isLastPass: boolean;
  onBytes(count: number): void;
}

/** Feeds chunks that arrive asynchronously, keeping several under way while the engine decodes. */
export async function feedChunks(
  pass: Pass,
  read: (request: ChunkRequest) => Promise<Chunk>,
): Promise<void> {
  const { engine, file, index, isLastPass } = pass;
  const ahead: Promise<Chunk>[] = [];
  let ordinal = 0;
  let endByte = 0;
  function requestChunk(sizeBytes: number): void {
    const startByte = endByte;
    endByte += sizeBytes;
    const chunk = read({ file: index, ordinal: ordinal++, startByte, endByte, isLastPass });
    // A failure counts only once its chunk is needed.
    chunk.catch(() => {});
    ahead.push(chunk);
  }

  requestChunk(FIRST_CHUNK_BYTES);
  for (;;) {
    const { bytes, sizeBytes } = await ahead.shift()!;
    file.sizeBytes ??= sizeBytes ?? null;
    if (!bytes) return;
    for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
      const part = bytes.subarray(start, start + CHUNK_BYTES);
      engine.reserve(part.length).set(part);
      const wantsMore = engine.push(part.length);
      pass.onBytes(part.length);
      if (!wantsMore) return;
    }
    while (ahead.length < CHUNKS_AHEAD) requestChunk(CHUNK_BYTES);
  }
}
