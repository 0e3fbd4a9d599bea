/** Numbered requests to one worker. Once it fails or closes, every request is rejected. */

import type { Cancellable, Progress } from "./api.js";
import type { CallName, ParametersOf, ReplyOf } from "./calls.js";
import { TracelaneError } from "./errors.js";
import { removeSpillFilesSoon } from "./paging/spill.browser.js";
import type { WorkerEvents, WorkerHandle } from "./platform.js";
import type { Chunk, ChunkRequest, FromWorker, Request, Response } from "./protocol.js";
import { encodeParameters, valueOf } from "./reply.js";

/** What the worker needs from its owner during a load. */
export interface LoadListener {
  onProgress(progress: Progress): void;
  onNeedsSql(): void;
  onPull(request: ChunkRequest, answer: (chunk: Chunk) => void): void;
}

interface Pending {
  resolve(response: Response): void;
  reject(error: Error): void;
}

function cancellation({ reason }: AbortSignal): TracelaneError {
  return new TracelaneError("cancelled", "The call was cancelled.", { cause: reason });
}

export class Connection {
  loadListener: LoadListener | undefined;
  readonly #worker: WorkerHandle;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #isPaging = false;
  #failure: Error | undefined;
  #terminated: Promise<unknown> | void = undefined;
  #caching: Promise<void> | undefined;
  #endCaching: (() => void) | undefined;

  constructor(start: (events: WorkerEvents) => WorkerHandle) {
    this.#worker = start({
      onMessage: (message) => this.#receive(message),
      onCrash: (cause) => this.#crash(cause),
    });
  }

  get isRemote(): boolean {
    return this.#worker.isRemote === true;
  }

  request(request: Request, signal?: AbortSignal): Promise<Response> {
    const id = ++this.#lastId;
    const response = new Promise<Response>((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      if (signal?.aborted) throw cancellation(signal);
      this.#worker.post({ id, request });
      this.#pending.set(id, { resolve, reject });
      this.#worker.setBusy?.(true);
    });
    if (!signal) return response;
    const cancel = () => this.#cancel(id, cancellation(signal));
    signal.addEventListener("abort", cancel);
    return response.finally(() => signal.removeEventListener("abort", cancel));
  }

  async call<Name extends CallName>(
    name: Name,
    { signal, ...parameters }: ParametersOf<Name> & Cancellable,
  ): Promise<ReplyOf<Name>> {
    const request = { kind: "call", name, parameters: encodeParameters(parameters) } as const;
    return valueOf(await this.request(request, signal));
  }

  /**
   * Ends the worker, which is what returns its memory. A write to the cache is finished first. The
   * first reason stands.
   */
  async stop(reason: Error): Promise<void> {
    if (!this.#failure) {
      this.#failure = reason;
      for (const [id, pending] of this.#pending) {
        if (this.#caching) this.#worker.post({ cancel: id });
        pending.reject(reason);
      }
      this.#pending.clear();
      this.#worker.setBusy?.(true);
      const terminate = () => {
        if (this.#isPaging) void removeSpillFilesSoon();
        return this.#worker.terminate();
      };
      this.#terminated = this.#caching ? this.#caching.then(terminate) : terminate();
    }
    await this.#terminated;
  }

  #takePending(id: number): Pending | undefined {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    this.#worker.setBusy?.(this.#pending.size > 0);
    return pending;
  }

  #cancel(id: number, reason: Error): void {
    if (this.#failure) return;
    this.#worker.post({ cancel: id });
    this.#takePending(id)?.reject(reason);
  }

  #setCaching(isCaching: boolean): void {
    this.#endCaching?.();
    this.#caching = isCaching ? new Promise((resolve) => (this.#endCaching = resolve)) : undefined;
  }

  #crash(cause: string): void {
    this.#setCaching(false);
    const message = `The engine's worker stopped: ${cause}. Open the profile again.`;
    void this.stop(new TracelaneError("worker-crashed", message));
  }

  #receive(message: FromWorker): void {
    if ("crash" in message) return this.#crash(message.crash);
    if ("isCaching" in message) return this.#setCaching(message.isCaching);
    if ("isPaging" in message) return void (this.#isPaging = true);
    if (this.#failure) return;
    if ("progress" in message) {
      this.loadListener?.onProgress(message.progress);
    } else if ("needsSql" in message) {
      this.loadListener?.onNeedsSql();
    } else if ("pull" in message) {
      this.loadListener?.onPull(message.pull, (chunk) => {
        this.#worker.post({ id: message.id, chunk }, chunk.bytes ? [chunk.bytes.buffer] : []);
      });
    } else {
      this.#takePending(message.id)?.resolve(message.response);
    }
  }
}
