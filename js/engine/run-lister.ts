/** An engine that holds no trace, and says which runs some files make. `open()` finds the same. */

import type { FileHead, ListedRun, ParametersOf } from "./calls.js";
import { Connection } from "./connection.js";
import { TracelaneError } from "./errors.js";
import { platform } from "./platform.browser.js";
import { valueOf } from "./reply.js";
import { wasmModule } from "./wasm-module.js";

/** Enough for what the engine looks at, even where gzip has made it no smaller. */
export const HEAD_BYTES = 80 << 10;

export interface RunLister {
  /** Takes the first `HEAD_BYTES` of a file. The result holds for as long as the file does. */
  readHead(bytes: Uint8Array): Promise<FileHead>;
  /** Newest first. */
  listRuns(parameters: ParametersOf<"listRuns">): Promise<ListedRun[]>;
}

export async function withRunLister<Result>(
  use: (lister: RunLister) => Promise<Result>,
): Promise<Result> {
  const connection = new Connection((events) => platform.startWorker(undefined, events));
  try {
    valueOf(await connection.request({ kind: "start", wasm: await wasmModule(undefined) }));
    return await use({
      readHead: async (bytes) => valueOf(await connection.request({ kind: "head", bytes })),
      listRuns: (parameters) => connection.call("listRuns", parameters),
    });
  } finally {
    await connection.stop(new TracelaneError("closed", "The runs have been listed."));
  }
}
