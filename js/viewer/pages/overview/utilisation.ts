import { html, nothing } from "lit";
import type { Explanation } from "../../../engine/analysis-types.js";
import type { Unit } from "../../../engine/table-types.js";
import { formatValue } from "../../ui/units.js";
import { figures } from "../page-parts.js";

/** The FLOPs of a step of one kind against the peak, where any are known. */
export function renderUtilisation({ utilisation }: Explanation, kind?: string): unknown {
  const use = utilisation.find((each) => kind === undefined || each.kind === kind);
  if (!use) return nothing;
  const all: [string, number | null, Unit][] = [
    ["FLOPs", use.flops, "flops"],
    ["Rate", use.flopsPerSecond, "flops/s"],
    ["Of the peak (MFU)", use.mfuPercent, "percent"],
    ["Op time with no cost model", use.uncostedPercent, "percent"],
  ];
  const known = all.filter(([, value]) => value !== null);
  const caveat = html`<p class="muted prose">
    Some products have no count of FLOPs, so the real figures are higher.
  </p>`;
  return html`<section class="card padded">
    <h3>Arithmetic of one device</h3>
    ${figures(
      known.map(([label, value, unit]) => [label, formatValue(value, unit)]),
      "small",
    )}
    ${use.isLowerBound ? caveat : nothing}
  </section>`;
}
