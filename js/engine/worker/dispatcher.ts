/** The worker's side of the protocol, the same in browsers and Node. */

import { messageOf, TracelaneError } from "../errors.js";
import type { Chunk, ChunkRequest, FromWorker, Request, Response, ToWorker } from "../protocol.js";
import { errorReply } from "../reply.js";
import { Engine } from "./engine.js";
import { load } from "./load.js";
import { feedChunks, type Pass } from "./pass.js";

export interface WorkerScope {
  post(message: FromWorker, transfer?: ArrayBuffer[]): void;
  /** Feeds a file that has `direct` set. */
  feedDirectly(pass: Pass): Promise<void> | void;
}

/** Gives the handler for the worker's messages. */
export function createDispatcher(scope: WorkerScope): (message: ToWorker) => void {
  let engine: Engine;
  let lastErrorLine = "";
  const pulls = new Map<number, (chunk: Chunk) => void>();
  let lastPullId = 0;

  function pull(request: ChunkRequest): Promise<Chunk> {
    scope.post({ id: ++lastPullId, pull: request });
    return new Promise((resolve) => pulls.set(lastPullId, resolve));
  }

  function feed(pass: Pass): Promise<void> | void {
    return pass.file.direct === undefined ? feedChunks(pass, pull) : scope.feedDirectly(pass);
  }

  async function respond(request: Request, buffers: ArrayBuffer[]): Promise<Response> {
    switch (request.kind) {
      case "load":
        engine = await Engine.start(request.wasm, (line) => (lastErrorLine = line));
        return load(engine, request, feed, (progress) => scope.post({ progress }));
      case "call":
        return engine.respond(request.name, request.parameters, buffers);
      case "memory":
        return { reply: JSON.stringify({ value: engine.memoryBytes }) };
    }
  }

  async function serve(id: number, request: Request): Promise<void> {
    try {
      const buffers: ArrayBuffer[] = [];
      scope.post({ id, response: await respond(request, buffers) }, buffers);
    } catch (error) {
      // After anything else, such as a trap, the engine's state cannot be trusted.
      if (error instanceof TracelaneError)
        scope.post({ id, response: { reply: errorReply(error) } });
      else scope.post({ crash: `${messageOf(error)} ${lastErrorLine}`.trim() });
    }
  }

  return (message) => {
    if ("request" in message) return void serve(message.id, message.request);
    pulls.get(message.id)?.(message.chunk);
    pulls.delete(message.id);
  };
}
