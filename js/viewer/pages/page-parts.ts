/** Small pieces that several pages use. */

import { html, nothing, type TemplateResult } from "lit";
import type { Trace } from "../../engine/api.js";
import type { StepPart } from "../../engine/analysis-types.js";
import type { ChoiceKey } from "../state/choices.js";
import type { Workspace } from "../state/workspace.js";
import { valueOf, WorkspaceComponent } from "../ui/component.js";
import { pageStyles } from "./page-styles.js";

export const PART_TITLES: Record<StepPart, string> = {
  compute: "Compute",
  communication: "Communication",
  input: "Input",
  launch: "Launch",
  compilation: "Compilation",
  idle: "Idle",
};

export class PageComponent extends WorkspaceComponent {
  static override sheets = [pageStyles];

  /** Says what is being waited for. Cancelling goes back to the timeline, which ends the page's tasks. */
  protected waiting(label: string): { label: string; onCancel: () => void; trace: Trace } {
    return {
      label,
      trace: this.workspace.trace,
      onCancel: () => this.workspace.set({ page: "timeline" }),
    };
  }
}

/** A scrolling page. A `full` one is as tall as the screen, for a table to take the rest. */
export function sheet(content: unknown, full = false): TemplateResult {
  return html`<div class="sheet-scroller" tabindex="0">
    <div class="sheet ${full ? "full" : ""}">${content}</div>
  </div>`;
}

export function figures(
  entries: readonly (readonly [label: string, value: string, exact?: string])[],
  size: "large" | "small" = "large",
): unknown {
  if (entries.length === 0) return nothing;
  return html`<dl class="figures ${size}">
    ${entries.map(
      ([label, value, exact]) =>
        html`<div>
          <dt>${label}</dt>
          <dd title=${exact ?? nothing}>${value}</dd>
        </div>`,
    )}
  </dl>`;
}

export function tabs(
  titles: readonly string[],
  current: number,
  onPick: (index: number) => void,
): TemplateResult {
  return html`<div class="tabs">
    ${titles.map((title, i) => html`<button aria-current=${i === current ? "page" : "false"} @click=${() => onPick(i)}>${title}</button>`)}
  </div>`;
}

export function picker(
  label: string,
  titles: readonly string[],
  current: number,
  onPick: (index: number) => void,
): TemplateResult {
  return html`<label class="row muted picker"
    >${label}
    <select aria-label=${label} @change=${(event: Event) => onPick(Number(valueOf(event)))}>
      ${titles.map((title, i) => html`<option value=${i} .selected=${i === current}>${title}</option>`)}
    </select>
  </label>`;
}

/** A choice among titles that the workspace keeps, for tabs or a picker. */
export function keptChoice(
  { choices }: Workspace,
  key: ChoiceKey,
  titles: readonly string[],
  byDefault = 0,
): { index: number; choose: (index: number) => void } {
  const index = titles.indexOf(choices.get(key));
  return {
    index: index < 0 ? byDefault : index,
    choose: (chosen) => choices.set(key, chosen === byDefault ? "" : (titles[chosen] ?? "")),
  };
}

export function hostPicker(workspace: Workspace, allTitle = "All hosts"): unknown {
  const { hosts } = workspace.trace.info;
  if (hosts.length < 2) return nothing;
  const current = hosts.findIndex((host) => host.id === workspace.toolHost) + 1;
  return picker("Host", [allTitle, ...hosts.map((host) => host.name)], current, (i) =>
    workspace.set({ toolHost: hosts[i - 1]?.id ?? null }),
  );
}

/** For an axis. */
export function stepLabel(step: { name: string; number: number | null }): string {
  return String(step.number ?? step.name);
}
