import type { Diff } from "./analysis-types.js";
import type { Cancellable, Trace } from "./api.js";
import { WorkerTrace } from "./trace.js";

/** What changed from run `a` to run `b`, per step. */
export function diff(a: Trace, b: Trace, options?: Cancellable): Promise<Diff> {
  return WorkerTrace.diff(a, b, options);
}
