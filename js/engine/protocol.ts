/** The messages between a trace and its worker. */

import type { CacheOptions, Progress } from "./api.js";
import type { CallName, PartPlan, ShardPlan } from "./calls.js";

export interface InputFile {
  path: string;
  modifiedMs?: number;
  /** Met inside a folder, rather than named by the user. */
  found: boolean;
  sizeBytes: number | null;
  /** It can be read to its end only once. */
  isStream?: boolean;
  /** What the worker reads by itself: a Blob, or a path on disk. It pulls anything else. */
  direct?: Blob | string;
}

/** One piece of a pass over a file. A source that cannot seek gives its `ordinal`th chunk instead. */
export interface ChunkRequest {
  file: number;
  ordinal: number;
  startByte: number;
  endByte: number;
  /** False where the file may be asked for again. */
  isLastPass: boolean;
}

export interface Chunk {
  /** Null past the end. */
  bytes: Uint8Array<ArrayBuffer> | null;
  /** The file's size, from a source that learns it only by reading. */
  sizeBytes?: number | null;
}

export interface LoadRequest {
  wasm: WebAssembly.Module;
  files: InputFile[];
  parameters: string;
  threads?: number;
  cache?: Required<CacheOptions>;
}

/** Parameters and replies travel as JSON text, which is cheaper to post than objects. */
export type Request =
  | ({ kind: "load" } & LoadRequest)
  /** From a load to one of its helpers. The buffers of the response are the shard, in pieces. */
  | {
      kind: "shard";
      wasm: WebAssembly.Module;
      file: InputFile;
      plan: ShardPlan | PartPlan;
      spare: ArrayBuffer[];
    }
  /** In place of a load, to a server. Its reply is null where the caller is to load them itself. */
  | { kind: "served"; files: { path: string; url: string }[]; parameters: string }
  /** In place of a load, for an engine that only lists runs. */
  | { kind: "start"; wasm: WebAssembly.Module }
  /** Before the first query. */
  | { kind: "sql"; wasm: WebAssembly.Module }
  | { kind: "head"; bytes: Uint8Array }
  | { kind: "call"; name: CallName; parameters: string }
  | { kind: "memory" };

export interface Response {
  /** A `Reply` of wasm/module.d.ts. */
  reply: string;
  /** By where they belong in its value. */
  buffers?: Record<string, ArrayBufferView<ArrayBuffer>>;
}

export type ToWorker =
  { id: number; request: Request } | { id: number; chunk: Chunk } | { cancel: number };

export type FromWorker =
  | { id: number; response: Response }
  | { id: number; pull: ChunkRequest }
  | { progress: Progress }
  /** A load waits for the request "sql". */
  | { needsSql: true }
  /** While it is true, the trace is being written to the cache. */
  | { isCaching: boolean }
  /** It has begun to use a file for its pages. */
  | { isPaging: true }
  | { crash: string };
