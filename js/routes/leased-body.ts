import type { Lease } from "./trace-cache.js";

/** A client that stops reading must not hold a trace in memory for good. */
const STALL_LIMIT_MS = 60_000;

/**
 * Passes an export on, and gives the lease back when it ends in any way. It rejects if the first
 * piece fails, as that of a bad request does, so that the reply's status can still say so.
 */
export async function leasedBody(
  source: ReadableStream<Uint8Array>,
  lease: Lease,
): Promise<ReadableStream<Uint8Array>> {
  const reader = source.getReader();
  let stall: ReturnType<typeof setTimeout> | undefined;
  function end(): void {
    clearTimeout(stall);
    lease.release();
  }
  reader.closed.then(end, end);

  async function passPiece(controller: ReadableStreamDefaultController<Uint8Array>) {
    clearTimeout(stall);
    const { done, value } = await reader.read();
    if (done) return controller.close();
    controller.enqueue(value);
    stall = setTimeout(() => {
      controller.error(new Error("The client stopped reading."));
      reader.cancel().catch(() => {});
    }, STALL_LIMIT_MS);
  }

  let firstPiece: Promise<void> | undefined;
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => (firstPiece = passPiece(controller)),
    pull: passPiece,
    cancel: () => reader.cancel(),
  });
  await firstPiece;
  return body;
}
