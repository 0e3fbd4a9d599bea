/**
 * Other workers decode some of a load's files, or of one file's parts, each into a shard. A helper explains nothing: where
 * it fails, the load reads those bytes itself.
 */

import type { PartPlan, ShardPlan } from "../../calls.js";
import type { WorkerHandle } from "../../platform.js";
import type { InputFile, LoadRequest, Response } from "../../protocol.js";
import { shareOut } from "./shares.js";
import { coreCount, startHelper } from "./threads.browser.js";

/** One to work on, while the one before waits for its turn. */
const SHARDS_AHEAD = 2;

/** An image, in pieces. */
export type Shard = Uint8Array<ArrayBuffer>[];

export interface Task {
  /** Any number that tells it from the others. */
  id: number;
  file: InputFile;
  plan: ShardPlan | PartPlan;
  /** How much there is to decode. */
  workBytes: number;
}

class Helper {
  readonly waiting: Task[] = [];
  readonly #shards = new Map<number, Promise<Shard | null>>();
  readonly #resolvers = new Map<number, (shard: Shard | null) => void>();
  #worker: WorkerHandle | undefined;
  #hasFailed = false;

  constructor(private readonly load: LoadRequest) {}

  sendMore(spare: ArrayBuffer[] = []): void {
    try {
      while (!this.#hasFailed && this.#shards.size < SHARDS_AHEAD && this.waiting.length > 0)
        this.#send(this.waiting.shift()!, spare.splice(0));
    } catch {
      // A page's policy may forbid the worker.
      this.stop();
    }
  }

  async take(id: number, use: (shard: Shard) => void): Promise<boolean> {
    const shard = await this.#shards.get(id);
    this.#shards.delete(id);
    if (!shard) {
      this.sendMore();
      return false;
    }
    use(shard);
    this.sendMore(shard.map(({ buffer }) => buffer));
    return true;
  }

  stop(): void {
    this.#hasFailed = true;
    for (const resolve of this.#resolvers.values()) resolve(null);
    void this.#worker?.terminate();
  }

  #send({ id, file, plan }: Task, spare: ArrayBuffer[]): void {
    const { wasm } = this.load;
    this.#worker ??= startHelper({
      onMessage: (message) => {
        if ("response" in message) this.#receive(message.id, message.response);
        if ("crash" in message) this.stop();
      },
      onCrash: () => this.stop(),
    });
    this.#shards.set(id, new Promise((resolve) => this.#resolvers.set(id, resolve)));
    const request = { kind: "shard", wasm, file, plan, spare } as const;
    this.#worker.post({ id, request }, spare);
  }

  #receive(id: number, { buffers }: Response): void {
    this.#resolvers.get(id)?.(buffers ? (Object.values(buffers) as Shard) : null);
    this.#resolvers.delete(id);
  }
}

export class Helpers {
  readonly #ofTasks = new Map<number, Helper>();
  readonly #all: Helper[];

  /** The load has `ownBytes` to decode before it comes to the first task. */
  constructor(load: LoadRequest, ownBytes: number, tasks: Task[]) {
    const sizesBytes = tasks.map(({ workBytes }) => workBytes);
    const threads = shareOut(sizesBytes, ownBytes, { threads: load.threads, cores: coreCount() });
    const helpers = new Map<number, Helper>();
    for (const [i, task] of tasks.entries()) {
      const thread = threads[i]!;
      if (thread === 0) continue;
      const helper = helpers.get(thread) ?? new Helper(load);
      helpers.set(thread, helper);
      helper.waiting.push(task);
      this.#ofTasks.set(task.id, helper);
    }
    this.#all = [...helpers.values()];
    for (const helper of this.#all) helper.sendMore();
  }

  get count(): number {
    return this.#all.length;
  }

  /** False where the load is to read those bytes itself. */
  async useShard(id: number, use: (shard: Shard) => void): Promise<boolean> {
    const isUsed = (await this.#ofTasks.get(id)?.take(id, use)) ?? false;
    this.#ofTasks.delete(id);
    return isUsed;
  }

  stop(): void {
    for (const helper of this.#all) helper.stop();
    this.#ofTasks.clear();
  }
}
