import type { Trace } from "./api.js";
import { open } from "./open.js";

/** For what the engine can do without a profile. */
export async function withEmptyTrace<Result>(
  use: (trace: Trace) => Promise<Result>,
): Promise<Result> {
  const trace = await open(new TextEncoder().encode('{"traceEvents":[]}'));
  try {
    return await use(trace);
  } finally {
    await trace.close();
  }
}
