import { html, type TemplateResult } from "lit";
import type { Suggestion } from "../../../engine/path-types.js";
import { askWhatIf } from "../../state/what-if.js";
import type { Workspace } from "../../state/workspace.js";
import { formatPercent } from "../../ui/format.js";

function renderSuggestion(
  workspace: Workspace,
  { summary, gainMs, baselineMs, scale, free, step }: Suggestion,
): TemplateResult {
  return html`<li class="finding">
    <p class="cost">
      <b>${formatPercent(gainMs / baselineMs)}</b><span class="muted">to gain</span>
    </p>
    <div class="stack">
      <p class="prose">${summary}</p>
      <p>
        <button
          class="link"
          @click=${() => askWhatIf(workspace, { scale, free, step: step ?? undefined })}
        >
          Show the prediction
        </button>
      </p>
    </div>
  </li>`;
}

/** What a change would gain, the most first. */
export function renderSuggestions(
  workspace: Workspace,
  suggestions: readonly Suggestion[],
): TemplateResult {
  return html`<ol class="card" aria-label="What a change would gain">
    ${suggestions.map((suggestion) => renderSuggestion(workspace, suggestion))}
    <li class="finding">
      <p class="cost"></p>
      <p><button @click=${() => askWhatIf(workspace, {})}>Predict a change of your own</button></p>
    </li>
  </ol>`;
}
