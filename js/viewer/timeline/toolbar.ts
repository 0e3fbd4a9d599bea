import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Search } from "../state/search.js";
import { rangeOf } from "../state/viewport.js";
import { askWhatIf } from "../state/what-if.js";
import type { Workspace } from "../state/workspace.js";
import { valueOf } from "../ui/component.js";
import { formatCount, formatDuration, formatNumber } from "../ui/format.js";
import { icon, iconButton } from "../ui/icons.js";
import { DRAG_MODES } from "./commands.js";

function hitCount({ query, total, derivedTotal, index }: Search): string {
  if (query === "") return "";
  if (total === null) return "Searching…";
  if (total === 0) return "No hits";
  if (index >= 0) return `${formatNumber(index + 1)} of ${formatNumber(total)}`;
  const derived = derivedTotal > 0 ? `, ${formatNumber(derivedTotal)} derived` : "";
  return formatCount(total, "hit") + derived;
}

function pathCaption(workspace: Workspace): TemplateResult | null {
  const { path } = workspace.shownPath;
  if (!path) return null;
  const step = path.step ?? undefined;
  return html`<span class="grow row">
    <button
      class="link clip"
      title="Fit it in the view"
      @click=${() => workspace.viewport.fit(rangeOf(path))}
    >
      Critical path of ${step ?? "the profile"}: ${formatDuration(path.durationMs)}
    </button>
    <button class="link" @click=${() => askWhatIf(workspace, { step })}>What if…</button>
  </span>`;
}

/** `leaveField` hands the keys back to the timeline. */
export function renderToolbar(
  workspace: Workspace,
  leaveField: () => void,
  caption?: TemplateResult,
): TemplateResult {
  const { tracks, search, viewport } = workspace;
  const step = (direction: 1 | -1): void => workspace.run(workspace.stepSearch(direction));
  const onFieldKey = (event: KeyboardEvent): void => {
    const searching = (event.target as HTMLInputElement).name === "search";
    if (event.key === "Enter" && searching) step(event.shiftKey ? -1 : 1);
    else if (event.key === "Enter" || event.key === "Escape") leaveField();
    else return;
    event.preventDefault();
  };
  return html`<div class="toolbar row">
    <div class="track-tools row">
      <label class="searchbox grow">
        ${icon("filter")}
        <input
          name="filter"
          type="search"
          placeholder="Filter tracks"
          aria-label="Filter tracks"
          autocomplete="off"
          spellcheck="false"
          .value=${live(tracks.filter)}
          @keydown=${onFieldKey}
          @input=${(event: Event) => tracks.setFilter(valueOf(event))}
        />
      </label>
      ${iconButton("collapse", "Collapse or expand all groups", () => tracks.toggleAllCollapsed())}
    </div>
    <label class="searchbox events">
      ${icon("search")}
      <input
        name="search"
        type="search"
        placeholder="Search events"
        aria-label="Search events"
        autocomplete="off"
        spellcheck="false"
        .value=${live(search.text)}
        @keydown=${onFieldKey}
        @input=${(event: Event) => workspace.run(search.find(valueOf(event)))}
      />
    </label>
    <span class="hits muted" role="status">${hitCount(search)}</span>
    ${search.total ? html`<div class="cluster">${iconButton("up", "Previous hit", () => step(-1))}${iconButton("down", "Next hit", () => step(1))}</div>` : nothing}
    ${caption ?? pathCaption(workspace) ?? html`<span class="grow clip muted hint"><kbd>W</kbd> <kbd>S</kbd> or <kbd>Ctrl</kbd> + scroll to zoom</span>`}
    <button
      class="quiet square"
      title="Critical path (K)"
      aria-label="Critical path"
      aria-pressed=${workspace.choices.get("timeline.path") !== ""}
      @click=${() => workspace.run(workspace.togglePath())}
    >
      ${icon("path")}
    </button>
    <div class="cluster" role="group" aria-label="Drag mode">
      ${DRAG_MODES.map(
        ({ mode, title }, i) =>
          html`<button
            class="quiet square"
            title="${title} (${i + 1})"
            aria-label=${title}
            aria-pressed=${workspace.dragMode === mode}
            @click=${() => workspace.set({ dragMode: mode })}
          >
            ${icon(mode)}
          </button>`,
      )}
    </div>
    <div class="cluster zoom">
      ${iconButton("minus", "Zoom out", () => viewport.zoom(0.5))}
      ${iconButton("plus", "Zoom in", () => viewport.zoom(2))}
      ${iconButton("fit", "Show the whole trace", () => viewport.showAll())}
    </div>
  </div>`;
}
