import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { WorkerEvents, WorkerHandle } from "../../platform.js";
import type { FromWorker } from "../../protocol.js";

export const coreCount = availableParallelism;

/** Another worker of this script. */
export function startHelper(events: WorkerEvents): WorkerHandle {
  const worker = new Worker(new URL(import.meta.url), { execArgv: [] });
  worker.on("message", (message: FromWorker) => events.onMessage(message));
  worker.on("error", (error) => events.onCrash(error.message));
  worker.on("exit", () => events.onCrash("it exited"));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    terminate: () => worker.terminate(),
  };
}
