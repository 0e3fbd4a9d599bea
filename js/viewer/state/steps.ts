import type { Step } from "../../engine/analysis-types.js";

/** Each host's steps, in time order. */
export function groupByHost<S extends Step>(steps: readonly S[]): Map<number, S[]> {
  const byHost = new Map<number, S[]>();
  for (const step of steps.toSorted((a, b) => a.startMs - b.startMs)) {
    if (!byHost.get(step.host)?.push(step)) byHost.set(step.host, [step]);
  }
  return byHost;
}
