import type { ParametersOf } from "./calls.js";
import { withEmptyTrace } from "./empty-trace.js";
import { WorkerTrace } from "./trace.js";

/** CSV of rows that no typed table holds, from the engine's one writer. */
export function csvOf(table: ParametersOf<"csv">): Promise<string> {
  return withEmptyTrace((trace) => WorkerTrace.csv(trace, table));
}
