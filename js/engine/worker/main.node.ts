import { closeSync, openSync, readSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { readFailure } from "../errors.js";
import { createDispatcher } from "./dispatcher.js";
import { CHUNK_BYTES, FIRST_CHUNK_BYTES, type Pass } from "./pass.js";

/** Reads from disk straight into the engine's heap. */
function feedDirectly(pass: Pass): void {
  const { engine, file } = pass;
  function guarded<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (cause) {
      throw readFailure(file.path, cause);
    }
  }

  const descriptor = guarded(() => openSync(file.direct as string, "r"));
  try {
    for (let sizeBytes = FIRST_CHUNK_BYTES; ; sizeBytes = CHUNK_BYTES) {
      const room = engine.reserve(sizeBytes);
      const count = guarded(() => readSync(descriptor, room));
      if (count === 0) return;
      const wantsMore = engine.push(count);
      pass.onBytes(count);
      if (!wantsMore) return;
    }
  } finally {
    closeSync(descriptor);
  }
}

const port = parentPort!;
const post = port.postMessage.bind(port);
port.on("message", createDispatcher({ post, feedDirectly }));
