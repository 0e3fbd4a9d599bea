import type { Step, StepBreakdown } from "../../engine/analysis-types.js";
import { groupBy } from "./group-by.js";

/** Each host's steps, in time order. */
export function groupByHost<S extends Step>(steps: readonly S[]): Map<number, S[]> {
  return groupBy(
    steps.toSorted((a, b) => a.startMs - b.startMs),
    (step) => step.host,
  );
}

/** The steps of the job in order, each as its hosts ran it. Those of a process that is no rank are left out. */
export function groupByMatch(steps: readonly StepBreakdown[]): StepBreakdown[][] {
  const matched = steps.filter(({ match }) => match !== null);
  const inOrder = matched.toSorted((a, b) => Number(a.match) - Number(b.match));
  return [...groupBy(inOrder, ({ match }) => match).values()];
}
