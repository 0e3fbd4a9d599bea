/** What differs between browsers and Node. The build picks `platform.browser` or `platform.node`. */

import type { Assets } from "./api.js";
import type { Input } from "./input/feed.js";
import type { FromWorker, ToWorker } from "./protocol.js";
import type { Note } from "./types.js";

export interface WorkerEvents {
  onMessage(message: FromWorker): void;
  onCrash(cause: string): void;
}

export interface WorkerHandle {
  /** It runs on a server, which has its own Wasm modules. */
  isRemote?: boolean;
  post(message: ToWorker, transfer?: ArrayBuffer[]): void;
  /** An idle worker does not keep a Node process alive. */
  setBusy?(busy: boolean): void;
  terminate(): Promise<unknown> | void;
}

export type WasmAsset = "wasm" | "sqlWasm";

export interface Platform {
  startWorker(worker: Assets["worker"], events: WorkerEvents): WorkerHandle;
  /** Where the package's own module is. */
  ownWasm(asset: WasmAsset): URL;
  compileWasm(location: string | URL): Promise<WebAssembly.Module>;
  /** The template of reports. By default the package's own. */
  readReport(location?: string | URL): Promise<string>;
  base64Of(bytes: Blob): Promise<string>;
  /** The files that a URL or a path stands for. What it has to leave out goes into `notes`. */
  locate(location: string | URL, notes: Note[]): Promise<Input[]> | Input[];
  /** Whether a Blob can be posted to a worker, whatever lies behind it. */
  canPostBlobs: boolean;
}
