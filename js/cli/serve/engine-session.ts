/** The engine of one page, running beside the files: the other end of js/engine/remote. */

import { messageOf } from "../../engine/errors.js";
import { type OpenOptions, TracelaneError } from "../../engine/index.js";
import type { FromWorker, Request, Response, ToWorker } from "../../engine/protocol.js";
import { errorReply } from "../../engine/reply.js";
import { WorkerTrace } from "../../engine/trace.js";
import type { Lease, TraceCache } from "../../routes/trace-cache.js";
import type { LogdirFile } from "../../routes/types.js";

/** Proxies end a request that is silent for much longer. */
const LONGEST_WAIT_MS = 20_000;
const MOST_IDLE_MS = 12 * 3600_000;
const LOAD_CALL = /^(begin|end|next|finish|expect|image|shard|part|take)/;

export interface EngineHost {
  traces: TraceCache;
  /** Null where the page is to load them itself. */
  filesOf(named: { path: string; url: string }[]): Promise<LogdirFile[] | null>;
}

export class EngineSession {
  readonly #inbox: FromWorker[] = [];
  readonly #calls = new Map<number, AbortController>();
  readonly #idleness = setTimeout(() => this.end("nobody used it for hours"), MOST_IDLE_MS).unref();
  #lease: Lease | undefined;
  #hasOpened = false;
  #hasEnded = false;
  #wake = () => {};

  constructor(
    private readonly host: EngineHost,
    private readonly onEnd: (reason: string) => void,
  ) {}

  receive(message: ToWorker): void {
    this.#idleness.refresh();
    if ("cancel" in message) this.#calls.get(message.cancel)?.abort();
    else if ("request" in message) void this.#serve(message.id, message.request);
  }

  /** What has come since the last time. It waits a while for the first. */
  async takeMessages(): Promise<FromWorker[]> {
    if (this.#inbox.length === 0) {
      const timer = setTimeout(() => this.#wake(), LONGEST_WAIT_MS).unref();
      await new Promise<void>((resolve) => (this.#wake = resolve));
      clearTimeout(timer);
    }
    return this.#inbox.splice(0);
  }

  end(reason: string): void {
    if (this.#hasEnded) return;
    this.#send({ crash: `the server closed this profile, as ${reason}` });
    this.#hasEnded = true;
    clearTimeout(this.#idleness);
    for (const call of this.#calls.values()) call.abort();
    this.#lease?.release();
    this.onEnd(reason);
  }

  #send(message: FromWorker): void {
    if (this.#hasEnded) return;
    if ("progress" in message && "progress" in (this.#inbox.at(-1) ?? {})) this.#inbox.pop();
    this.#inbox.push(message);
    this.#wake();
  }

  async #serve(id: number, request: Request): Promise<void> {
    const call = new AbortController();
    this.#calls.set(id, call);
    try {
      this.#send({ id, response: await this.#respond(request, call.signal) });
    } catch (error) {
      if (error instanceof TracelaneError)
        this.#send({ id, response: { reply: errorReply(error) } });
      else this.end(messageOf(error));
    } finally {
      this.#calls.delete(id);
    }
  }

  #respond(request: Request, signal: AbortSignal): Promise<Response> {
    if (request.kind === "served" && !this.#hasOpened) return this.#open(request, signal);
    const isQuestion =
      request.kind === "memory" ||
      (request.kind === "call" &&
        !LOAD_CALL.test(request.name) &&
        typeof request.parameters === "string");
    if (isQuestion && this.#lease) return WorkerTrace.relay(this.#lease.trace, request, signal);
    throw new TracelaneError("invalid-argument", "The server's engine does not take that request.");
  }

  async #open(request: Request & { kind: "served" }, signal: AbortSignal): Promise<Response> {
    this.#hasOpened = true;
    const files = await this.host.filesOf(request.files);
    if (!files) return { reply: JSON.stringify({ value: null }) };
    // A page chooses what to load, and nothing else.
    const { run, hosts, startMs, endMs, maxMemoryBytes } = JSON.parse(
      request.parameters,
    ) as OpenOptions;
    const lease = await this.host.traces.acquire(files, {
      signal,
      own: {
        run,
        hosts,
        startMs,
        endMs,
        maxMemoryBytes,
        onProgress: (progress) => this.#send({ progress }),
      },
      onWanted: () => this.end("another needed its memory (see --memory-budget-mib)"),
    });
    if (this.#hasEnded) lease.release();
    else this.#lease = lease;
    return { reply: JSON.stringify({ value: lease.trace.info }) };
  }
}
