/** Numbered requests to one worker. Once it fails or closes, every request is rejected. */

import type { Assets, Progress } from "./api.js";
import { TracelaneError } from "./errors.js";
import { platform } from "./platform.browser.js";
import type { WorkerHandle } from "./platform.js";
import type { Chunk, ChunkRequest, FromWorker, Request, Response } from "./protocol.js";
import { encodeParameters, valueOf } from "./reply.js";

/** What the worker needs from its owner during a load. */
export interface LoadListener {
  onProgress(progress: Progress): void;
  onPull(request: ChunkRequest, answer: (chunk: Chunk) => void): void;
}

interface Pending {
  resolve(response: Response): void;
  reject(error: Error): void;
}

export class Connection {
  loadListener: LoadListener | undefined;
  readonly #worker: WorkerHandle;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #failure: Error | undefined;
  #terminated: Promise<unknown> | void = undefined;

  constructor(worker: Assets["worker"]) {
    this.#worker = platform.startWorker(worker, {
      onMessage: (message) => this.#receive(message),
      onCrash: (cause) => this.#crash(cause),
    });
  }

  request(request: Request): Promise<Response> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      const id = ++this.#lastId;
      this.#worker.post({ id, request });
      this.#pending.set(id, { resolve, reject });
      this.#worker.setBusy?.(true);
    });
  }

  /** Runs one of the engine's operations, for a response that has more than a value. */
  async exchange(name: string, parameters: object): Promise<Response> {
    return this.request({ kind: "call", name, parameters: encodeParameters(parameters) });
  }

  async call<Value>(name: string, parameters: object = {}): Promise<Value> {
    return valueOf<Value>((await this.exchange(name, parameters)).reply);
  }

  /** Ends the worker, which is what returns its memory. The first reason stands. */
  async stop(reason: Error): Promise<void> {
    if (!this.#failure) {
      this.#failure = reason;
      for (const pending of this.#pending.values()) pending.reject(reason);
      this.#pending.clear();
      this.#worker.setBusy?.(true);
      this.#terminated = this.#worker.terminate();
    }
    await this.#terminated;
  }

  #crash(cause: string): void {
    const message = `The engine's worker stopped: ${cause}. Open the profile again.`;
    void this.stop(new TracelaneError("worker-crashed", message));
  }

  #receive(message: FromWorker): void {
    if (this.#failure) return;
    if ("crash" in message) {
      this.#crash(message.crash);
    } else if ("progress" in message) {
      this.loadListener?.onProgress(message.progress);
    } else if ("pull" in message) {
      this.loadListener?.onPull(message.pull, (chunk) => {
        this.#worker.post({ id: message.id, chunk }, chunk.bytes ? [chunk.bytes.buffer] : []);
      });
    } else {
      this.#pending.get(message.id)?.resolve(message.response);
      this.#pending.delete(message.id);
      this.#worker.setBusy?.(this.#pending.size > 0);
    }
  }
}
