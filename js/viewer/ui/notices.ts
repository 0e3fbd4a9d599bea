/** What stands in for data that is on its way, missing or failed, so that no view is blank. */

import type { Task } from "@lit/task";
import { html, nothing, type TemplateResult } from "lit";
import type { Trace } from "../../engine/api.js";
import { messageOf } from "../../engine/errors.js";
import { analysisProgress } from "./analysis-progress.js";
import { icon } from "./icons.js";

export function emptyNotice(title: string, advice: string): TemplateResult {
  return html`<div class="notice">
    <h3>${title}</h3>
    <p class="muted prose">${advice}</p>
  </div>`;
}

export function busyNotice(label: string, onCancel?: () => void, trace?: Trace): TemplateResult {
  return html`<div class="notice delayed">
    <p class="muted">${label}…</p>
    <progress aria-label=${label} value=${analysisProgress(trace)}></progress>
    ${onCancel ? html`<button @click=${onCancel}>Cancel</button>` : nothing}
  </div>`;
}

export function failureNotice(
  title: string,
  error: unknown,
  actions: unknown = nothing,
): TemplateResult {
  return html`<div class="notice">
    <span class="danger">${icon("alert")}</span>
    <div class="stack" role="alert">
      <h2 class="prose">${title}</h2>
      <p class="prose">${messageOf(error)}</p>
    </div>
    ${actions}
  </div>`;
}

/** A task's result, or its progress, or its failure. */
export function renderTask<Inputs extends readonly unknown[], Result>(
  task: Task<Inputs, Result>,
  waiting: { label: string; onCancel?: () => void; trace?: Trace },
  complete: (result: Result) => unknown,
): unknown {
  const retry = html`<button @click=${() => void task.run()}>Try again</button>`;
  return task.render({
    pending: () => busyNotice(waiting.label, waiting.onCancel, waiting.trace),
    error: (error) => failureNotice(`${waiting.label} failed`, error, retry),
    complete,
  });
}
