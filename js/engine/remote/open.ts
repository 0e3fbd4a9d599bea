/** Asks `tracelane serve` to open its own files, so that only answers cross the network. */

import type { OpenOptions, Source, Trace } from "../api.js";
import { Connection } from "../connection.js";
import { listInputs } from "../input/sources.js";
import { encodeParameters, valueOf } from "../reply.js";
import { WorkerTrace } from "../trace.js";
import type { TraceInfo } from "../types.js";
import { RemoteWorker } from "./remote-worker.js";

const absolute = (url: string | URL) => new URL(url, globalThis.document?.baseURI);

/** Their URLs from `api` on. Null unless all parts of the source lie there. */
function urlsBelow(api: URL, source: Source): string[] | null {
  const urls = [source].flat().map((part) => {
    const data: unknown = typeof part === "object" && "data" in part ? part.data : part;
    const isUrl = typeof data === "string" && URL.canParse(data, globalThis.document?.baseURI);
    return isUrl || data instanceof URL ? absolute(data).href : "";
  });
  const areBelow = urls.length > 0 && urls.every((url) => url.startsWith(api.href));
  return areBelow ? urls.map((url) => url.slice(api.href.length)) : null;
}

/** Null where the files are not that server's, or it leaves them to the caller. */
async function openOnServer(source: Source, options: OpenOptions): Promise<Trace | null> {
  const { signal, onProgress, run, hosts, startMs, endMs, maxMemoryBytes } = options;
  const engineUrl = absolute(options.engineUrl ?? "");
  const urls = urlsBelow(new URL("..", engineUrl), source);
  if (!urls) return null;

  const inputs = await listInputs(source, []);
  const files = urls.map((url, i) => ({ url, path: inputs[i]!.file.path }));
  const parameters = encodeParameters({ run, hosts, startMs, endMs, maxMemoryBytes });
  const connection = new Connection((events) => new RemoteWorker(engineUrl, events));
  connection.loadListener = {
    onProgress: (each) => onProgress?.(each),
    onNeedsSql() {},
    onPull() {},
  };
  try {
    const response = await connection.request({ kind: "served", files, parameters }, signal);
    const info = valueOf<TraceInfo | null>(response);
    if (info) return new WorkerTrace(connection, info, [], options.assets);
  } catch (error) {
    void connection.stop(error as Error);
    throw error;
  }
  void connection.stop(new Error("The server leaves these files to the caller."));
  return null;
}

export async function openElsewhere(source: Source, options: OpenOptions): Promise<Trace | null> {
  const { assets, signal } = options;
  if (!assets?.engineOf) return openOnServer(source, options);
  const connection = new Connection((events) => assets.engineOf!(source, events));
  return new WorkerTrace(connection, await connection.call("info", { signal }), [], assets);
}
