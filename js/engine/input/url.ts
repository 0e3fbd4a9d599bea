import { messageOf, TracelaneError } from "../errors.js";
import type { Chunk, ChunkRequest } from "../protocol.js";
import { type Feed, type Input, streamFeed } from "./feed.js";

/** A scan that goes further than this is fetched again, rather than kept in memory. */
const MOST_KEPT_CHUNKS = 64;

interface Download {
  feed: Feed;
  sizeBytes: number | null;
}

class UrlFeed implements Feed {
  readonly #url: URL;
  #abort = new AbortController();
  #download: Promise<Download> | undefined;
  #canReplay = true;

  constructor(url: URL) {
    this.#url = url;
  }

  async read(request: ChunkRequest): Promise<Chunk> {
    if (request.ordinal === 0 && !this.#canReplay) this.close();
    if (request.isLastPass || request.ordinal >= MOST_KEPT_CHUNKS) this.#canReplay = false;
    const isLastPass = !this.#canReplay;
    const { feed, sizeBytes } = await (this.#download ??= this.#start());
    return { ...(await feed.read({ ...request, isLastPass })), sizeBytes };
  }

  /** Browsers allow few connections to a server, so a download must not wait with one open. */
  pause(): void {
    this.close();
  }

  close(): void {
    this.#abort.abort();
    this.#abort = new AbortController();
    this.#download = undefined;
    this.#canReplay = true;
  }

  async #start(): Promise<Download> {
    const response = await fetch(this.#url, { signal: this.#abort.signal }).catch((cause) => {
      const advice = "Check the address, and that its server allows this origin (CORS).";
      throw this.#failure(`${messageOf(cause)}. ${advice}`, cause);
    });
    if (!response.ok) throw this.#failure(`HTTP status ${response.status}.`);
    // With a content encoding, the length is not that of the bytes we get.
    const { headers } = response;
    const length = headers.has("content-encoding") ? null : headers.get("content-length");
    return {
      feed: streamFeed(response.body ?? new Blob().stream()),
      sizeBytes: length === null ? null : Number(length),
    };
  }

  #failure(reason: string, cause?: unknown): TracelaneError {
    // A query string often holds a signature, which does not belong in logs.
    const { origin, pathname, protocol } = this.#url;
    const address = protocol.startsWith("http") ? origin + pathname : `the ${protocol} URL`;
    const details = { file: fileNameOf(this.#url) || null, cause };
    return new TracelaneError("fetch-failed", `Could not fetch ${address}: ${reason}`, details);
  }
}

function fileNameOf({ protocol, pathname }: URL): string {
  const name = protocol.startsWith("http") ? pathname.slice(pathname.lastIndexOf("/") + 1) : "";
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

export function urlInput(url: URL): Input {
  return { file: { path: fileNameOf(url), found: false, sizeBytes: null }, feed: new UrlFeed(url) };
}
