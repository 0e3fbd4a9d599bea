/** The kinds of step, and the typical step of one of them. */

import { html, nothing, type TemplateResult } from "lit";
import type { StepKind, StepPart, StepSize } from "../../../engine/analysis-types.js";
import { formatDuration, formatNumber, formatPercent } from "../../ui/format.js";
import { formatValue } from "../../ui/units.js";
import { figures, PART_TITLES } from "../page-parts.js";
import { partsIn, shareOf, sharesBar, summaryTable, swatch } from "./shares.js";

const MAX_REASONS_LISTED = 3;

/** A click on a kind chooses it, and a second click chooses all again. */
export function renderKinds(
  kinds: readonly StepKind[],
  chosen: string | null,
  choose: (kind: string | null) => void,
): unknown {
  if (kinds.length < 2) return nothing;
  const rows = kinds.map(({ kind, steps, durationMs, sharePercent, partsMs }) => [
    html`<button
      class="quiet"
      title="Show only the steps of ${kind}"
      aria-pressed=${kind === chosen}
      @click=${() => choose(kind === chosen ? null : kind)}
    >
      <span class="clip">${kind}</span>
    </button>`,
    formatNumber(steps),
    formatDuration(durationMs),
    formatValue(sharePercent, "percent"),
    sharesBar(partsMs),
  ]);
  return html`<section class="card padded">
    <h3>Kinds of step</h3>
    ${summaryTable("Kinds of step", ["Kind", "Steps", "Typical step", "Share of time", "Parts"], rows)}
  </section>`;
}

function renderPart({ partsMs, reasons }: StepKind, part: StepPart): TemplateResult {
  // A part's only reason may be the part itself.
  const own = reasons.filter((each) => each.part === part && each.reason !== part);
  const texts = own
    .slice(0, MAX_REASONS_LISTED)
    .map(({ reason, ms }) => `${reason} ${formatDuration(ms)}`);
  return html`<li class="row">
    ${swatch(part)}<span class="part-title">${PART_TITLES[part]}</span>
    <b>${formatPercent(shareOf(partsMs, part))}</b>
    <span class="time">${formatDuration(partsMs[part])}</span>
    <span class="muted grow reasons">${texts.join(" · ")}</span>
  </li>`;
}

function renderSizes(sizes: readonly StepSize[]): unknown {
  if (sizes.length < 2) return nothing;
  const rows = sizes.map(({ minTokens, maxTokens, steps, p50Ms, p99Ms, tokensPerSecond }) => [
    [...new Set([minTokens, maxTokens])].map(formatNumber).join(" to "),
    formatNumber(steps),
    formatDuration(p50Ms),
    formatDuration(p99Ms),
    formatValue(tokensPerSecond, "tokens/s"),
  ]);
  return summaryTable("Steps by size", ["Tokens", "Steps", "p50", "p99", "Throughput"], rows);
}

function headlinesOf({
  steps,
  durationMs,
  periodMs,
  spreadMs,
  p50Ms,
  p99Ms,
  tokensPerSecond,
}: StepKind): [string, string][] {
  const headlines: [string, string][] = [["Duration", formatDuration(durationMs)]];
  if (steps > 1) {
    headlines.push(
      ["Period", formatDuration(periodMs)],
      ["Spread", formatDuration(spreadMs)],
      ["p50", formatDuration(p50Ms)],
      ["p99", formatDuration(p99Ms)],
    );
  }
  if (tokensPerSecond !== null)
    headlines.push(["Throughput", formatValue(tokensPerSecond, "tokens/s")]);
  return headlines;
}

export function renderTypicalStep(kind: StepKind, isOnlyKind: boolean): TemplateResult {
  return html`<section class="card padded">
    <h3>The typical step${isOnlyKind ? "" : `: ${kind.kind}`}</h3>
    ${figures(headlinesOf(kind), "small")} ${sharesBar(kind.partsMs)}
    <ul class="part-list" aria-label="Parts of the typical step">
      ${partsIn(kind.partsMs).map((part) => renderPart(kind, part))}
    </ul>
    ${renderSizes(kind.sizes)}
  </section>`;
}
