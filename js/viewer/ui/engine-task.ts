import { Task, TaskStatus } from "@lit/task";

/** A task that is cancelled when its element leaves the screen. Pass its signal on to the engine. */
export class EngineTask<Inputs extends readonly unknown[], Result> extends Task<Inputs, Result> {
  #wasCutShort = false;

  hostDisconnected(): void {
    this.#wasCutShort = this.status === TaskStatus.PENDING;
    this.abort();
  }

  /** An element that was only moved still wants its answer. */
  hostConnected(): void {
    if (this.#wasCutShort) void this.run();
    this.#wasCutShort = false;
  }
}
