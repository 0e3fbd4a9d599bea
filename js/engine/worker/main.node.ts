import { closeSync, openSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { parentPort } from "node:worker_threads";
import { readFailure } from "../errors.js";
import { createDispatcher } from "./dispatcher.js";
import { CHUNK_BYTES, feedChunks, FIRST_CHUNK_BYTES, type Pass } from "./pass.js";

/** Reads from disk straight into the engine's heap, where nothing has to be inflated first. */
async function feedDirectly(pass: Pass): Promise<void> {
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
    if (pass.inflatesElsewhere) {
      let isOpen = true;
      // The inflater may ask for more after the engine has had enough.
      return await feedChunks(pass, ({ startByte, endByte }) => {
        const room = new Uint8Array(endByte - startByte);
        const count = isOpen && guarded(() => readSync(descriptor, room, { position: startByte }));
        return { bytes: count ? room.subarray(0, count) : null };
      }).finally(() => (isOpen = false));
    }
    const { startByte = 0, endByte = Infinity } = pass.range ?? {};
    for (let at = startByte, sizeBytes = FIRST_CHUNK_BYTES; at < endByte; sizeBytes = CHUNK_BYTES) {
      const room = engine.reserve(Math.min(sizeBytes, endByte - at));
      const count = guarded(() =>
        readSync(descriptor, room, 0, room.length, pass.range ? at : null),
      );
      at += count;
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
port.on("message", createDispatcher({ post, feedDirectly, nextTurn: () => setImmediate() }));
