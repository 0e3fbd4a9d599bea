import type { Connection } from "../connection.js";
import { valueOf } from "../reply.js";
import type { ExportOptions } from "../types.js";

type Pieces = AsyncGenerator<Uint8Array, void>;

/** The output of one of the engine's exporters. */
async function* enginePieces(connection: Connection, options: object): Pieces {
  const handle = await connection.call<number>("exportStart", options);
  // One piece is always under way, so that the worker writes while the reader is busy.
  const requestPiece = () => {
    const response = connection.exchange("exportNext", { handle });
    response.catch(() => {});
    return response;
  };
  try {
    for (let next = requestPiece(); ;) {
      const { reply, bytes } = await next;
      if (!valueOf<boolean>(reply) || !bytes) return;
      next = requestPiece();
      yield bytes;
    }
  } finally {
    // This fails only for a closed trace, which holds nothing any more.
    await connection.call("exportClose", { handle }).catch(() => {});
  }
}

/** Nothing is computed until the stream is read, and then only as fast as it is read. */
export function exportStream(
  connection: Connection,
  options: ExportOptions,
): ReadableStream<Uint8Array> {
  const pieces = enginePieces(connection, options);
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = await pieces.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      async cancel() {
        await pieces.return();
      },
    },
    { highWaterMark: 0 },
  );
}
