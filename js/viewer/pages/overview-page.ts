import { html, nothing, type TemplateResult } from "lit";
import type { Explanation, StepBreakdown } from "../../engine/analysis-types.js";
import type { ViewerContext } from "../common/viewer-context.js";
import type { Workspace } from "../state/workspace.js";
import { define } from "../ui/component.js";
import { EngineTask } from "../ui/engine-task.js";
import { icon } from "../ui/icons.js";
import { emptyNotice, renderTask } from "../ui/notices.js";
import { renderDevices } from "./overview/devices.js";
import { renderFindings } from "./overview/findings.js";
import { renderKinds, renderTypicalStep } from "./overview/kinds.js";
import { overviewStyles } from "./overview/overview-styles.js";
import { renderStepTimes } from "./overview/step-times.js";
import "./overview/steps-table.js";
import { renderUtilisation } from "./overview/utilisation.js";
import { renderSuggestions } from "./overview/suggestions.js";
import { PageComponent, sheet } from "./page-parts.js";

const STEP_ADVICE =
  "Mark each step with jax.profiler.StepTraceAnnotation, tf.profiler.experimental.Trace or PyTorch's profiler.step(), and record a few of them.";

/** What `explain` found, and where the time of each step and device went. */
class OverviewPage extends PageComponent {
  static override sheets = [...PageComponent.sheets, overviewStyles];

  readonly #overview = new EngineTask(this, {
    args: () => [this.workspace.revision],
    task: (_, { signal }) =>
      Promise.all([
        this.workspace.trace.explain({ signal }),
        this.workspace.trace.stepBreakdown({ signal }),
      ]),
  });

  protected override render(): TemplateResult {
    const waiting = this.waiting("Looking for what costs time");
    return sheet(renderTask(this.#overview, waiting, (parts) => this.#renderOverview(...parts)));
  }

  #renderOverview(explanation: Explanation, steps: readonly StepBreakdown[]): TemplateResult {
    const { workspace, theme } = this;
    const { healthy, summary, findings, kinds } = explanation;
    const chosen = kinds.find(({ kind }) => kind === workspace.choices.get("overview.kind"));
    const kind = chosen?.kind ?? null;
    const typical = chosen ?? kinds[0];
    const noSteps = html`<section class="card">
      ${emptyNotice("This profile has no steps", STEP_ADVICE)}
    </section>`;
    const hasTimes = workspace.firstPage === "timeline";
    const table = html`<tracelane-steps-table
      class="card"
      .workspace=${workspace}
      .theme=${theme}
      .kind=${kind}
    ></tracelane-steps-table>`;
    const verdict = html`<div class="heading verdict">
      <span class=${healthy ? "success" : "warning"}>${icon(healthy ? "check" : "alert")}</span>
      <h2 class="prose">${summary}</h2>
    </div>`;
    if (!hasTimes) return html`${verdict}${renderFindings(workspace, findings)}`;
    return html`${verdict}
      <div class="halves">
        <div class="stack">
          ${renderFindings(workspace, findings)}
          ${renderSuggestions(workspace, explanation.suggestions)}
        </div>
        <div class="stack">
          ${renderKinds(kinds, kind, (next) => workspace.choices.set("overview.kind", next ?? ""))}
          ${typical ? renderTypicalStep(typical, kinds.length === 1) : nothing}
          ${renderUtilisation(explanation, typical?.kind)}
          ${steps.length > 0 ? renderStepTimes(workspace, theme, steps, kind) : noSteps}
        </div>
      </div>
      ${renderDevices(workspace, explanation)} ${steps.length > 0 ? table : nothing}`;
  }
}

define("tracelane-overview-page", OverviewPage);

export function render({ theme }: ViewerContext, workspace: Workspace | null): TemplateResult {
  return html`<tracelane-overview-page
    .workspace=${workspace}
    .theme=${theme}
  ></tracelane-overview-page>`;
}
