/** A stretch of time by its parts, as a bar, and the small tables that hold such bars. */

import { html, type TemplateResult } from "lit";
import type { StepPart } from "../../../engine/analysis-types.js";
import { formatPercent } from "../../ui/format.js";
import { PART_TITLES } from "../page-parts.js";

export type PartsMs = Record<StepPart, number>;

/** Those that take any time, in the order of the charts. */
export function partsIn(...all: PartsMs[]): StepPart[] {
  return (Object.keys(PART_TITLES) as StepPart[]).filter((part) =>
    all.some((each) => each[part] > 0),
  );
}

export function shareOf(partsMs: PartsMs, part: StepPart): number {
  return partsMs[part] / (Object.values(partsMs).reduce((sum, ms) => sum + ms, 0) || 1);
}

export function swatch(part: StepPart): TemplateResult {
  return html`<span class="swatch" .style=${`background:var(--${part})`}></span>`;
}

export function sharesBar(partsMs: PartsMs): TemplateResult {
  const parts = partsIn(partsMs);
  const label = parts
    .map((part) => `${PART_TITLES[part]} ${formatPercent(shareOf(partsMs, part))}`)
    .join(", ");
  return html`<div class="shares" role="img" aria-label=${label || "No time"} title=${label}>
    ${parts.map((part) => html`<span .style=${`flex:${shareOf(partsMs, part)};background:var(--${part})`}></span>`)}
  </div>`;
}

/** The first cell of a row names it. */
export function summaryTable(
  label: string,
  headings: readonly unknown[],
  rows: readonly (readonly unknown[])[],
): TemplateResult {
  return html`<div class="summary-table" role="group" aria-label=${label} tabindex="0">
    <table aria-label=${label}>
      <thead>
        <tr>
          ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          ([name, ...cells]) =>
            html`<tr>
              <th scope="row" class="clip">${name}</th>
              ${cells.map((cell) => html`<td>${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}
