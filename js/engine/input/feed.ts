/** Sources that stay on the caller's thread, from which the worker pulls chunks. */

import type { Chunk, ChunkRequest, InputFile } from "../protocol.js";

export interface Feed {
  /** Requests of one pass come in order, several at a time. The bytes are the caller's to transfer. */
  read(request: ChunkRequest): Promise<Chunk> | Chunk;
  /** The worker has moved on to another file, and may come back. */
  pause?(): void;
  close?(): void;
}

export interface Input {
  file: InputFile;
  feed?: Feed;
}

export function bytesFeed(bytes: Uint8Array): Feed {
  return {
    read: ({ startByte, endByte }) => ({
      bytes: startByte < bytes.length ? new Uint8Array(bytes.subarray(startByte, endByte)) : null,
    }),
  };
}

export function blobFeed(blob: Blob): Feed {
  return {
    async read({ startByte, endByte }) {
      // One read that touches the file, so that an unreadable one is not taken for empty.
      if (startByte > 0 && startByte >= blob.size) return { bytes: null };
      return { bytes: new Uint8Array(await blob.slice(startByte, endByte).arrayBuffer()) };
    },
  };
}

/** A stream can be read only once, so its chunks are kept until their last pass. */
export function streamFeed(stream: ReadableStream<Uint8Array>): Feed {
  const reader = stream.getReader();
  const kept = new Map<number, ReturnType<typeof reader.read>>();
  return {
    async read({ ordinal, isLastPass }) {
      const next = kept.get(ordinal) ?? reader.read();
      if (isLastPass) kept.delete(ordinal);
      else kept.set(ordinal, next);
      const { done, value } = await next;
      if (done) return { bytes: null };
      if (!ArrayBuffer.isView(value)) throw new Error("the stream must give bytes, not text");
      return { bytes: new Uint8Array(value) };
    },
    close() {
      kept.clear();
      reader.cancel().catch(() => {});
    },
  };
}

export function streamInput(path: string, stream: ReadableStream<Uint8Array>): Input {
  const file = { path, found: false, sizeBytes: null, isStream: true };
  return { file, feed: streamFeed(stream) };
}
