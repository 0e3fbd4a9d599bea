import type { Step } from "../../engine/analysis-types.js";
import { groupBy } from "./group-by.js";

/** Each host's steps, in time order. */
export function groupByHost<S extends Step>(steps: readonly S[]): Map<number, S[]> {
  return groupBy(
    steps.toSorted((a, b) => a.startMs - b.startMs),
    (step) => step.host,
  );
}
