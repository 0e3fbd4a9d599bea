import type { Utilisation } from "../engine/index.js";
import { formatCell } from "./table-text.js";
import { safeText } from "./text.js";

const MOST_KINDS = 4;

/** A line for each kind of step. */
export function describeUtilisation(kinds: readonly Utilisation[]): string {
  const describe = (use: Utilisation): string => {
    const label = kinds.length > 1 ? `Mean arithmetic of ${safeText(use.kind)}` : "Mean arithmetic";
    const work = `${formatCell(use.flops, "flops")} at ${formatCell(use.flopsPerSecond, "flops/s")}`;
    const peak =
      use.mfuPercent === null ? "" : `, ${formatCell(use.mfuPercent, "percent")} of the peak (MFU)`;
    const uncosted = `${formatCell(use.uncostedPercent, "percent")} of op time has no cost model`;
    return `  ${label}: ${use.isLowerBound ? "at least " : ""}${work}${peak}; ${uncosted}.`;
  };
  return kinds.slice(0, MOST_KINDS).map(describe).join("\n");
}
