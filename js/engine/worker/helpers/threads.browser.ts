import type { WorkerEvents, WorkerHandle } from "../../platform.js";
import type { FromWorker } from "../../protocol.js";

export const coreCount = (): number => navigator.hardwareConcurrency;

/** Another worker of this script. */
export function startHelper(events: WorkerEvents): WorkerHandle {
  const worker = new Worker(location.href, { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<FromWorker>) => events.onMessage(data);
  worker.onerror = (event) => {
    // Else it would count as a crash of this worker.
    event.preventDefault();
    events.onCrash(event.message);
  };
  return {
    post: (message, transfer = []) => worker.postMessage(message, transfer),
    terminate: () => worker.terminate(),
  };
}
