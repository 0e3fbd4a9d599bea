/** A browser's DecompressionStream works on its caller's thread, so it gets a second worker. */

export const INFLATER_NAME = "tracelane-inflater";

// Small slices bound the output that can pile up, however far the file expands.
const SLICE_BYTES = 64 << 10;
const SLICES_AHEAD = 8;
const PIECE_BYTES = 1 << 20;

type ToInflater = Uint8Array<ArrayBuffer> | "end";
type FromInflater = Uint8Array | "taken" | "ended" | "failed";

async function* slices(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<ToInflater> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) yield chunk.slice(at, at + SLICE_BYTES);
  }
  yield "end";
}

export async function* inflateElsewhere(
  chunks: AsyncIterable<Uint8Array>,
): AsyncGenerator<Uint8Array> {
  const worker = new Worker(location.href, { type: "module", name: INFLATER_NAME });
  const replies = new ReadableStream<FromInflater>({
    start(queue) {
      worker.onmessage = ({ data }: MessageEvent<FromInflater>) => queue.enqueue(data);
      worker.onerror = (event) => {
        event.preventDefault();
        queue.enqueue("failed");
      };
    },
  }).getReader();
  const input = slices(chunks);
  async function sendNext(): Promise<void> {
    const next = await input.next();
    if (!next.done) worker.postMessage(next.value);
  }

  try {
    for (let i = 0; i < SLICES_AHEAD; i++) await sendNext();
    for (let reply; (reply = (await replies.read()).value!) !== "ended";) {
      if (reply === "failed") throw new Error("The second worker could not inflate the file.");
      if (reply === "taken") await sendNext();
      else yield reply;
    }
  } finally {
    worker.terminate();
  }
}

/** The second worker's whole job. */
export async function serveAsInflater(): Promise<void> {
  const post = (message: FromInflater, ...transfer: ArrayBuffer[]) =>
    postMessage(message, { transfer });
  const { readable, writable } = new DecompressionStream("gzip");
  const writer = writable.getWriter();
  addEventListener("message", ({ data }: MessageEvent<ToInflater>) => {
    const taken = data === "end" ? writer.close() : writer.write(data);
    // A failure reaches the reader below.
    taken.then(() => post("taken")).catch(() => {});
  });

  // Its output comes in pieces too small for a message each.
  let piece = new Uint8Array(0);
  let size = 0;
  try {
    for (const reader = readable.getReader(); ;) {
      const { value } = await reader.read();
      if (!value || size + value.length > piece.length) {
        post(piece.subarray(0, size), piece.buffer);
        if (!value) return post("ended");
        piece = new Uint8Array(Math.max(PIECE_BYTES, value.length));
        size = 0;
      }
      piece.set(value, size);
      size += value.length;
    }
  } catch {
    post("failed");
  }
}
