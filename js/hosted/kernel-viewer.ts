/** The viewer of profiles that Python has open. python/tracelane/viewer_link.py is the other end. */

import { TracelaneError } from "../engine/errors.js";
import type { ToWorker } from "../engine/protocol.js";
import { PolledEngine } from "../engine/remote/polled-engine.js";
import "../viewer/index.js";
import type { TraceLaneElement } from "../viewer/index.js";

/** A call is about the source that the element was given. The other message asks for reports' template. */
export type Send = (
  message: (ToWorker & { run: string; caller: string }) | { template: true },
) => Promise<ArrayBuffer>;

export function createKernelViewer(send: Send): TraceLaneElement {
  const viewer = document.createElement("trace-lane");
  viewer.assets = {
    engineOf(run, events) {
      if (typeof run !== "string") {
        const message =
          "This viewer shows what Python has open. Open that file with tracelane.open().";
        throw new TracelaneError("invalid-argument", message);
      }
      const caller = crypto.getRandomValues(new BigUint64Array(1)).join();
      return new PolledEngine((message) => send({ ...message, run, caller }), events);
    },
    report: async () => new TextDecoder().decode(await send({ template: true })),
  };
  return viewer;
}
