/** The worker's side of the protocol, the same in browsers and Node. */

import type { CallName } from "../calls.js";
import { messageOf, TracelaneError } from "../errors.js";
import type {
  Chunk,
  ChunkRequest,
  FromWorker,
  LoadRequest,
  Request,
  Response,
  ToWorker,
} from "../protocol.js";
import { createSpillFile } from "../paging/spill.browser.js";
import { errorReply } from "../reply.js";
import { CachedTrace } from "./cached-trace.js";
import { Engine } from "./engine.js";
import { makeShard } from "./helpers/make-shard.js";
import { decode } from "./load.js";
import { feedChunks, type Pass } from "./pass.js";
import { ProgressReporter } from "./progress.js";

export interface WorkerScope {
  post(message: FromWorker, transfer?: ArrayBuffer[]): void;
  /** Resolves once the messages that are waiting have had their turn. */
  nextTurn(): Promise<unknown>;
  /** Feeds a file that has `direct` set. */
  feedDirectly(pass: Pass): Promise<void> | void;
}

/** Gives the handler for the worker's messages. */
export function createDispatcher(scope: WorkerScope): (message: ToWorker) => void {
  let engine: Engine;
  let cached: CachedTrace | null = null;
  let hasCrashed = false;
  let lastErrorLine = "";
  const pulls = new Map<number, (chunk: Chunk) => void>();
  let lastPullId = 0;
  const paused = new Set<number>();
  let lastShard: Promise<Response> | undefined;
  let sqlWasm: Promise<WebAssembly.Module> | undefined;
  let receiveSqlWasm: ((wasm: WebAssembly.Module) => void) | undefined;

  function pull(request: ChunkRequest): Promise<Chunk> {
    scope.post({ id: ++lastPullId, pull: request });
    return new Promise((resolve) => pulls.set(lastPullId, resolve));
  }

  function feed(pass: Pass): Promise<void> | void {
    return pass.file.direct === undefined ? feedChunks(pass, pull) : scope.feedDirectly(pass);
  }

  function askForSqlWasm(): Promise<WebAssembly.Module> {
    if (!sqlWasm) scope.post({ needsSql: true });
    return (sqlWasm ??= new Promise((resolve) => (receiveSqlWasm = resolve)));
  }

  async function start(wasm: WebAssembly.Module): Promise<void> {
    engine = await Engine.start(wasm, (line) => (lastErrorLine = line));
  }

  async function load(request: LoadRequest): Promise<Response> {
    [cached] = await Promise.all([CachedTrace.of(request), start(request.wasm)]);
    engine.setSpillFile(createSpillFile(() => scope.post({ isPaging: true })));
    const progress = new ProgressReporter(request.files, (each) => scope.post({ progress: each }));
    const isReopened = await cached?.reopen(engine, progress);
    if (!isReopened) await decode(engine, request, { feed, sqlWasm: askForSqlWasm }, progress);
    progress.end();
    if (isReopened || !cached?.wasSlow) return engine.respondAtOnce("finish");

    const response = engine.respondAtOnce("finish", JSON.stringify({ imageKey: cached.key }));
    scope.post({ isCaching: true });
    const saved = cached.save(engine, () => scope.nextTurn()).catch(() => {});
    void saved.then(() => scope.post({ isCaching: false }));
    return response;
  }

  /** Null where it was cancelled. Messages are taken in between the slices of a long call. */
  async function call(id: number, name: CallName, parameters: string): Promise<Response | null> {
    let response = engine.respond(id, name, parameters);
    while (!response) {
      paused.add(id);
      await scope.nextTurn();
      if (!paused.delete(id)) return null;
      response = engine.respond(id, name, parameters);
    }
    return response;
  }

  async function respond(id: number, request: Request): Promise<Response | null> {
    switch (request.kind) {
      case "load":
        return load(request);
      case "shard": {
        // One after another, in one engine.
        const started = lastShard?.catch(() => {}) ?? start(request.wasm);
        return (lastShard = started.then(() => makeShard(engine, request, feed)));
      }
      case "served":
        throw new TracelaneError("invalid-argument", "Only a server opens its own files.");
      case "start":
        await start(request.wasm);
        return { reply: JSON.stringify({ value: null }) };
      case "sql":
        engine.addSql(request.wasm);
        receiveSqlWasm?.(request.wasm);
        return { reply: JSON.stringify({ value: null }) };
      case "head":
        engine.value("beginHead");
        engine.write(request.bytes);
        return engine.respondAtOnce("endHead");
      case "call":
        return call(id, request.name, request.parameters);
      case "memory":
        return { reply: JSON.stringify({ value: engine.memoryBytes }) };
    }
  }

  async function serve(id: number, request: Request): Promise<void> {
    try {
      const response = await respond(id, request);
      if (!response) return;
      const transfer = Object.values(response.buffers ?? {}).map(({ buffer }) => buffer);
      scope.post({ id, response }, transfer);
    } catch (error) {
      if (error instanceof TracelaneError)
        return scope.post({ id, response: { reply: errorReply(error) } });
      // After anything else, such as a trap, the engine's state cannot be trusted.
      hasCrashed = true;
      paused.clear();
      await cached?.removal;
      scope.post({ crash: `${messageOf(error)} ${lastErrorLine}`.trim() });
    }
  }

  return (message) => {
    if (hasCrashed) return;
    if ("request" in message) {
      void serve(message.id, message.request);
    } else if ("cancel" in message) {
      if (paused.delete(message.cancel)) engine.cancel(message.cancel);
    } else {
      pulls.get(message.id)?.(message.chunk);
      pulls.delete(message.id);
    }
  };
}
