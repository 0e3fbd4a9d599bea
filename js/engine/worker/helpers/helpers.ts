/**
 * Other workers decode some of a load's files, each into a shard. A helper explains nothing: where
 * it fails, the load reads that file itself.
 */

import type { ShardPlan } from "../../calls.js";
import type { WorkerHandle } from "../../platform.js";
import type { InputFile, LoadRequest, Response } from "../../protocol.js";
import { shareOut } from "./shares.js";
import { coreCount, startHelper } from "./threads.browser.js";

/** One to work on, while the one before waits for its turn. */
const SHARDS_AHEAD = 2;
const USUAL_GZIP_RATIO = 10;

/** An image, in pieces. */
export type Shard = Uint8Array<ArrayBuffer>[];

class Helper {
  readonly waiting: ShardPlan[] = [];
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

  async take(index: number, use: (shard: Shard) => void): Promise<boolean> {
    const shard = await this.#shards.get(index);
    this.#shards.delete(index);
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

  #send(plan: ShardPlan, spare: ArrayBuffer[]): void {
    const { wasm, files } = this.load;
    this.#worker ??= startHelper({
      onMessage: (message) => {
        if ("response" in message) this.#receive(message.id, message.response);
        if ("crash" in message) this.stop();
      },
      onCrash: () => this.stop(),
    });
    const { index } = plan;
    this.#shards.set(index, new Promise((resolve) => this.#resolvers.set(index, resolve)));
    const request = { kind: "shard", wasm, file: files[index]!, plan, spare } as const;
    this.#worker.post({ id: index, request }, spare);
  }

  #receive(index: number, { buffers }: Response): void {
    this.#resolvers.get(index)?.(buffers ? (Object.values(buffers) as Shard) : null);
    this.#resolvers.delete(index);
  }
}

function workBytes(file: InputFile | undefined, isGzipped: boolean): number {
  return (file?.sizeBytes ?? 0) * (isGzipped ? USUAL_GZIP_RATIO : 1);
}

export class Helpers {
  readonly #ofFiles = new Map<number, Helper>();

  /** `first` is the file that the load is about to read. */
  constructor(
    load: LoadRequest,
    first: Pick<ShardPlan, "index" | "takesInflated">,
    plans: ShardPlan[],
  ) {
    const readable = plans.filter(({ index }) => load.files[index]?.direct !== undefined);
    const [ownBytes = 0, ...sizesBytes] = [first, ...readable].map(({ index, takesInflated }) =>
      workBytes(load.files[index], takesInflated),
    );
    const threads = shareOut(sizesBytes, ownBytes, { threads: load.threads, cores: coreCount() });
    const helpers = new Map<number, Helper>();
    for (const [i, plan] of readable.entries()) {
      const thread = threads[i]!;
      if (thread === 0) continue;
      const helper = helpers.get(thread) ?? new Helper(load);
      helpers.set(thread, helper);
      helper.waiting.push(plan);
      this.#ofFiles.set(plan.index, helper);
    }
    for (const helper of helpers.values()) helper.sendMore();
  }

  /** False where the load is to read the file itself. */
  async useShard(index: number, use: (shard: Shard) => void): Promise<boolean> {
    return (await this.#ofFiles.get(index)?.take(index, use)) ?? false;
  }

  stop(): void {
    for (const helper of new Set(this.#ofFiles.values())) helper.stop();
    this.#ofFiles.clear();
  }
}
