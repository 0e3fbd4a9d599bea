import type { OpenOptions, Source, Trace } from "./api.js";
import { cacheSettings } from "./cache/settings.js";
import type { ParametersOf } from "./calls.js";
import { Connection, type LoadListener } from "./connection.js";
import { messageOf, readFailure, TracelaneError } from "./errors.js";
import type { Input } from "./input/feed.js";
import { listInputs } from "./input/sources.js";
import { platform } from "./platform.browser.js";
import { encodeParameters, valueOf } from "./reply.js";
import { WorkerTrace } from "./trace.js";
import type { Note, TraceInfo } from "./types.js";
import { wasmModule } from "./wasm-module.js";

/** Such a run pages anyway, so it leaves room for its helpers and for the viewer's first host. */
const POD_BYTES = 8 * 2 ** 30;
const POD_RESIDENT_BYTES = 2 ** 30;

/** Answers the worker's pulls. A source or a callback that fails ends the load. */
function listenToLoad(
  connection: Connection,
  inputs: Input[],
  { onProgress, assets }: OpenOptions,
  fail: (error: Error) => void,
): LoadListener {
  let current: Input | undefined;
  let pass = 0;
  return {
    onProgress(progress) {
      try {
        onProgress?.(progress);
      } catch (error) {
        fail(error as Error);
      }
    },
    onNeedsSql() {
      wasmModule(assets?.sqlWasm, "sqlWasm")
        .then((wasm) => connection.request({ kind: "sql", wasm }))
        .catch(fail);
    },
    onPull(request, answer) {
      const input = inputs[request.file];
      if (!input?.feed) return;
      if (input !== current) current?.feed?.pause?.();
      current = input;
      const ownPass = request.ordinal === 0 ? ++pass : pass;
      Promise.resolve(input.feed.read(request)).then(answer, (cause) => {
        // Reads ahead of an earlier pass are no longer wanted, and may have been aborted.
        if (ownPass === pass) fail(readFailure(input.file.path, cause));
      });
    },
  };
}

function connect({ assets }: OpenOptions): Connection {
  try {
    return new Connection((events) => platform.startWorker(assets?.worker, events));
  } catch (cause) {
    if (cause instanceof TracelaneError) throw cause;
    const message = `The engine's worker did not start: ${messageOf(cause)}`;
    throw new TracelaneError("engine-unavailable", message, { cause });
  }
}

/**
 * Loads a profile into a worker of its own. Several files, a folder or an archive open as one
 * trace, with a host for each process. Call `close()` on the result to return its memory.
 */
export async function open(source: Source, options: OpenOptions = {}): Promise<Trace> {
  const { signal, run, hosts, startMs, endMs, maxMemoryBytes } = options;
  const cancellation = () =>
    new TracelaneError("cancelled", "The load was cancelled.", { cause: signal?.reason });
  if (signal?.aborted) throw cancellation();
  if (options.threads !== undefined && !(Number.isInteger(options.threads) && options.threads > 0))
    throw new TracelaneError("invalid-argument", '"threads" must be a whole number above 0.');

  const isElsewhere = options.engineUrl !== undefined || options.assets?.engineOf;
  const served =
    isElsewhere && (await (await import("./remote/open.js")).openElsewhere(source, options));
  if (served) return served;
  if (signal?.aborted) throw cancellation();

  // The worker starts and the module compiles while the files are listed.
  const connection = connect(options);
  const notes: Note[] = [];
  const listing = listInputs(source, notes);
  let fail: (error: Error) => void = () => {};
  const failure = new Promise<never>((_, reject) => (fail = reject));
  const cancel = () => fail(cancellation());
  signal?.addEventListener("abort", cancel);

  async function load(): Promise<TraceInfo> {
    const [inputs, wasm] = await Promise.all([listing, wasmModule(options.assets?.wasm)]);
    const files = inputs.map(({ file }) => file);
    const sourceBytes = files.reduce((sum, { sizeBytes }) => sum + (sizeBytes ?? 0), 0);
    const { residentBytes = sourceBytes > POD_BYTES ? POD_RESIDENT_BYTES : undefined } = options;
    const parameters = encodeParameters({
      files: files.map(({ path, modifiedMs, found }) => ({ path, modifiedMs, found })),
      ...{ run, hosts, startMs, endMs, maxMemoryBytes, residentBytes },
    } satisfies ParametersOf<"begin">);
    connection.loadListener = listenToLoad(connection, inputs, options, fail);
    // Each helper has memory of its own, which a limit does not reach.
    const threads = maxMemoryBytes === undefined ? options.threads : 1;
    const request = { wasm, files, parameters, threads, cache: cacheSettings(options) };
    return valueOf(await connection.request({ kind: "load", ...request }));
  }

  try {
    const info = await Promise.race([failure, load()]);
    return new WorkerTrace(connection, info, notes, options.assets);
  } catch (error) {
    void connection.stop(error as Error);
    throw error;
  } finally {
    connection.loadListener = undefined;
    signal?.removeEventListener("abort", cancel);
    listing.then(
      (inputs) => inputs.forEach(({ feed }) => feed?.close?.()),
      () => {},
    );
  }
}
