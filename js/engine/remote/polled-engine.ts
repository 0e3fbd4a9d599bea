/**
 * An engine that answers one message at a time and says nothing unasked, as a notebook's kernel
 * does. It gives a long call a slice of time, and is then asked again, after the calls that came
 * meanwhile.
 */

import { messageOf } from "../errors.js";
import type { WorkerEvents, WorkerHandle } from "../platform.js";
import type { ToWorker } from "../protocol.js";
import { decodeMessages } from "./wire.js";

/** Gives the reply in the form of wire.ts. It is empty for a call that has paused. */
export type Exchange = (message: ToWorker) => Promise<ArrayBuffer>;

export class PolledEngine implements WorkerHandle {
  readonly isRemote = true;
  readonly #queue: ToWorker[] = [];
  readonly #wanted = new Set<number>();
  #isRunning = false;

  constructor(
    private readonly exchange: Exchange,
    private readonly events: WorkerEvents,
  ) {}

  post(message: ToWorker): void {
    if ("cancel" in message) this.#wanted.delete(message.cancel);
    else this.#wanted.add(message.id);
    this.#queue.push(message);
    if (!this.#isRunning) this.#run().catch((error) => this.events.onCrash(messageOf(error)));
  }

  terminate(): void {
    for (const id of this.#wanted) this.post({ cancel: id });
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    for (let message; (message = this.#queue.shift());) {
      if ("id" in message && !this.#wanted.has(message.id)) continue;
      const [reply] = decodeMessages(await this.exchange(message));
      if (!("id" in message)) continue;
      if (!reply) {
        this.#queue.push(message);
      } else if (this.#wanted.delete(message.id)) {
        this.events.onMessage(reply);
      }
    }
    this.#isRunning = false;
  }
}
