/**
 * A worker that runs on a server. One POST at a time takes messages there, and one GET at a time
 * waits for those that come back, so both keep their order. An idle one holds no connection.
 */

import { messageOf } from "../errors.js";
import type { WorkerEvents, WorkerHandle } from "../platform.js";
import type { ToWorker } from "../protocol.js";
import { decodeMessages } from "./wire.js";

export class RemoteWorker implements WorkerHandle {
  readonly isRemote = true;
  readonly #url: URL;
  readonly #abort = new AbortController();
  readonly #outbox: ToWorker[] = [];
  #isSending = false;
  #isReceiving = false;
  #isBusy = false;
  #isKnownThere = false;

  constructor(
    engineUrl: URL,
    private readonly events: WorkerEvents,
  ) {
    this.#url = new URL(crypto.getRandomValues(new BigUint64Array(2)).join("-"), engineUrl);
    // A page that the browser keeps for Back may still need its trace.
    const onHide = ({ persisted }: PageTransitionEvent) => void (persisted || this.terminate());
    globalThis.addEventListener?.("pagehide", onHide, { signal: this.#abort.signal });
  }

  post(message: ToWorker): void {
    this.#outbox.push(message);
    this.#run(this.#send());
  }

  setBusy(isBusy: boolean): void {
    this.#isBusy = isBusy;
    this.#run(this.#receive());
  }

  async terminate(): Promise<void> {
    this.#abort.abort();
    await fetch(this.#url, { method: "DELETE", keepalive: true }).catch(() => {});
  }

  #run(work: Promise<void>): void {
    work.catch((error: unknown) => {
      if (!this.#abort.signal.aborted) this.events.onCrash(`the server says: ${messageOf(error)}`);
    });
  }

  async #fetch(init?: RequestInit): Promise<Response> {
    const response = await fetch(this.#url, {
      ...init,
      cache: "no-store",
      signal: this.#abort.signal,
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  async #send(): Promise<void> {
    if (this.#isSending) return;
    for (this.#isSending = true; this.#outbox.length > 0; this.#run(this.#receive())) {
      await this.#fetch({ method: "POST", body: JSON.stringify(this.#outbox.splice(0)) });
      this.#isKnownThere = true;
    }
    this.#isSending = false;
  }

  async #receive(): Promise<void> {
    if (this.#isReceiving || !this.#isKnownThere) return;
    for (this.#isReceiving = true; this.#isBusy;) {
      for (const message of decodeMessages(await (await this.#fetch()).arrayBuffer()))
        this.events.onMessage(message);
    }
    this.#isReceiving = false;
  }
}
