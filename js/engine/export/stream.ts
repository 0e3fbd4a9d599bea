import type { Cancellable } from "../api.js";
import type { Connection } from "../connection.js";
import { TracelaneError } from "../errors.js";
import type { ExportOptions, TraceInfo, Track } from "../types.js";
import { gzipStream } from "./gzip.js";

type Options = ExportOptions & Cancellable;
type Pieces = AsyncGenerator<Uint8Array, void>;

/** The output of one of the engine's exporters. */
async function* enginePieces(connection: Connection, options: Options): Pieces {
  const handle = await connection.call("exportStart", options);
  // One piece is always under way, so that the worker writes while the reader is busy.
  const requestPiece = () => {
    const response = connection.call("exportNext", { handle, signal: options.signal });
    response.catch(() => {});
    return response;
  };
  try {
    for (let next = requestPiece(); ;) {
      const { bytes } = await next;
      if (bytes.length === 0) return;
      next = requestPiece();
      yield bytes;
    }
  } finally {
    // This fails only for a closed trace, which holds nothing any more.
    await connection.call("exportClose", { handle }).catch(() => {});
  }
}

/** The engine gives the rows, and this thread encodes them meanwhile. */
async function* tablePieces(connection: Connection, info: TraceInfo, options: Options): Pieces {
  if (options.gzip) {
    const message = "Parquet is compressed already, and its readers do not take gzip around it.";
    throw new TracelaneError("invalid-argument", message);
  }
  const run = options.runLabel ?? (info.run || info.hosts[0]!.name);
  if (options.table !== undefined) {
    const { typedTablePieces } = await import("./parquet-table.js");
    return yield* typedTablePieces(connection, options.table, run, options);
  }
  const { parquetPieces } = await import("./parquet.js");
  const byId = (list: readonly Track[]) => new Map(list.map((track) => [track.id, track]));
  let tracks = byId(info.tracks);
  yield* parquetPieces(enginePieces(connection, options), {
    run,
    info,
    // Only a derived track is unknown to the load.
    trackById: async (id) => {
      if (!tracks.has(id)) tracks = byId(await connection.call("tracks", {}));
      const track = tracks.get(id);
      if (track) return track;
      throw new TracelaneError("invalid-argument", "Parquet does not take an added track.");
    },
  });
}

/** Nothing is computed until the stream is read, and then only as fast as it is read. */
export function exportStream(
  connection: Connection,
  info: TraceInfo,
  options: Options,
): ReadableStream<Uint8Array> {
  const pieces =
    options.format === "parquet" || options.table !== undefined
      ? tablePieces(connection, info, options)
      : enginePieces(connection, options);
  const plain = new ReadableStream<Uint8Array>(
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
  return options.gzip ? gzipStream(plain) : plain;
}
