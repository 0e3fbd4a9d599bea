/**
 * An export as the body of a reply. Its client can hold up nobody else: once the cache needs the
 * trace's memory, the export runs ahead into a buffer and lets go. If the client comes to the end of
 * that, the export starts again and skips what it has already given.
 */

import type { ExportOptions } from "../engine/index.js";
import type { TraceCache } from "./trace-cache.js";
import type { LogdirFile } from "./types.js";

/** Most replies end within this. */
const MOST_BUFFERED_BYTES = 16 << 20;

class ExportSource {
  readonly #leaving = new AbortController();
  readonly #buffered: Uint8Array[] = [];
  #bufferedBytes = 0;
  #takenBytes = 0;
  #isComplete = false;
  #failure: Error | undefined;
  #open: { reader: ReadableStreamDefaultReader<Uint8Array>; release(): void } | undefined;
  /** Reading and letting go take turns. */
  #turn: Promise<void> = Promise.resolve();

  constructor(
    readonly cache: TraceCache,
    readonly files: readonly LogdirFile[],
    readonly options: ExportOptions,
  ) {}

  /** Null at the end. */
  async next(): Promise<Uint8Array | null> {
    if (this.#buffered.length === 0) await this.#inTurn(() => this.#fill(1));
    if (this.#failure) throw this.#failure;
    const piece = this.#buffered.shift() ?? null;
    this.#bufferedBytes -= piece?.length ?? 0;
    return piece;
  }

  cancel(): Promise<void> {
    this.#leaving.abort();
    return this.#inTurn(() => this.#leaving.signal.throwIfAborted());
  }

  #inTurn(work: () => Promise<void> | void): Promise<void> {
    this.#turn = this.#turn.then(work).catch((error: Error) => {
      this.#failure ??= error;
      this.#buffered.length = 0;
      this.#letGo();
    });
    return this.#turn;
  }

  async #fill(bytes: number): Promise<void> {
    while (!this.#isComplete && !this.#failure && this.#bufferedBytes < bytes) {
      const reader = this.#open?.reader ?? (await this.#start());
      const { done, value } = await reader.read();
      if (done) {
        this.#isComplete = true;
        return this.#letGo();
      }
      this.#buffered.push(value);
      this.#bufferedBytes += value.length;
      this.#takenBytes += value.length;
    }
  }

  async #start(): Promise<ReadableStreamDefaultReader<Uint8Array>> {
    const { signal } = this.#leaving;
    const onWanted = () => void this.#inTurn(() => this.#makeWay());
    const { trace, release } = await this.cache.acquire(this.files, { signal, onWanted });
    const reader = trace.export({ ...this.options, signal }).getReader();
    this.#open = { reader, release };
    // The same files give the same pieces.
    for (let skippedBytes = 0; skippedBytes !== this.#takenBytes;) {
      const { value } = await reader.read();
      skippedBytes += value?.length ?? Infinity;
      if (skippedBytes > this.#takenBytes) throw new Error("The profile changed during the reply.");
    }
    return reader;
  }

  async #makeWay(): Promise<void> {
    if (this.#open) await this.#fill(MOST_BUFFERED_BYTES);
    this.#letGo();
  }

  #letGo(): void {
    // This fails only for a stream that has failed, and so holds nothing.
    this.#open?.reader.cancel().catch(() => {});
    this.#open?.release();
    this.#open = undefined;
  }
}

/** Rejects if the first piece fails, as that of a bad request does, so that the status can say so. */
export async function exportBody(
  cache: TraceCache,
  files: readonly LogdirFile[],
  options: ExportOptions,
  signal: AbortSignal,
): Promise<ReadableStream<Uint8Array>> {
  signal.throwIfAborted();
  const source = new ExportSource(cache, files, options);
  signal.addEventListener("abort", () => void source.cancel(), { once: true });

  async function passPiece(controller: ReadableStreamDefaultController<Uint8Array>) {
    const piece = await source.next();
    if (piece) controller.enqueue(piece);
    else controller.close();
  }

  let firstPiece: Promise<void> | undefined;
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => (firstPiece = passPiece(controller)),
    pull: passPiece,
    cancel: () => source.cancel(),
  });
  await firstPiece;
  return body;
}
