import { html, nothing, type TemplateResult } from "lit";
import type { Finding } from "../../../engine/analysis-types.js";
import type { Workspace } from "../../state/workspace.js";
import { abbreviate, formatDuration } from "../../ui/format.js";
import { icon } from "../../ui/icons.js";
import { formatValue } from "../../ui/units.js";
import { figures } from "../page-parts.js";

const MAX_EVENTS_LISTED = 3;

function figureText({ value, unit }: Finding["figures"][number]): string {
  return abbreviate(formatValue(value, unit === "%" ? "percent" : unit), 80);
}

function renderFinding(
  workspace: Workspace,
  { summary, costMs, advice, figures: measured, evidence, range, host, events, query }: Finding,
): TemplateResult {
  const show = (): void => {
    if (events[0]) workspace.revealEvent(events[0].id);
    else if (range) workspace.revealRange(range, host);
  };
  const links = events
    .slice(1, MAX_EVENTS_LISTED)
    .map(
      (event) =>
        html`<button class="link" @click=${() => workspace.revealEvent(event.id)}>
          ${abbreviate(workspace.names.short(event.name), 48)} · ${formatDuration(event.durationMs)}
        </button>`,
    );
  return html`<li class="finding">
    <p class="cost">
      ${costMs === null ? html`<span class="muted">Note</span>` : html`<b>${formatDuration(costMs)}</b><span class="muted">in all</span>`}
    </p>
    <div class="stack">
      <h3 class="prose">${summary}</h3>
      ${
        evidence.length > 0
          ? html`<ul class="bullets" aria-label="Evidence">
              ${evidence.map((text) => html`<li class="prose">${text}</li>`)}
            </ul>`
          : nothing
      }
      ${advice === "" ? nothing : html`<p class="muted prose">${advice}</p>`}
      ${figures(
        measured.map((figure) => [figure.label, figureText(figure)]),
        "small",
      )}
      <p class="row wrap">
        ${(events[0] ?? range) ? html`<button @click=${show}>Show on timeline${icon("arrow")}</button>` : nothing}
        <button @click=${() => workspace.openQuery(query)}>Open as a query</button>
        ${links}
      </p>
    </div>
  </li>`;
}

export function renderFindings(workspace: Workspace, findings: readonly Finding[]): unknown {
  if (findings.length === 0) return nothing;
  return html`<ol class="card" aria-label="Findings">
    ${findings.map((finding) => renderFinding(workspace, finding))}
  </ol>`;
}
