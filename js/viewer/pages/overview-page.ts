import { css, html, nothing, type TemplateResult } from "lit";
import type { Explanation, Finding, StepBreakdown, StepPart } from "../../engine/analysis-types.js";
import type { ViewerContext } from "../common/viewer-context.js";
import type { Workspace } from "../state/workspace.js";
import { define } from "../ui/component.js";
import { EngineTask } from "../ui/engine-task.js";
import { abbreviate, formatDuration, formatPercent } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { emptyNotice, renderTask } from "../ui/notices.js";
import { formatValue } from "../ui/units.js";
import { figures, PageComponent, PART_TITLES, sheet } from "./page-parts.js";
import { renderStepTimes } from "./step-times.js";
import "./steps-table.js";

const MAX_EVENTS_LISTED = 3;
const STEP_ADVICE =
  "Mark each step with jax.profiler.StepTraceAnnotation, tf.profiler.experimental.Trace or PyTorch's profiler.step(), and record a few of them.";

const styles = css`
  tracelane-overview-page {
    & .verdict {
      gap: 10px;
      & .icon {
        width: 22px;
        height: 22px;
        margin-top: 1px;
      }
    }
    & .shares {
      display: flex;
      gap: 2px;
      height: 10px;
      border-radius: 5px;
      overflow: hidden;
    }
    & .sheet {
      max-width: 1600px;
    }
    & .halves {
      display: grid;
      grid-template-columns: repeat(auto-fit, minmax(min(480px, 100%), 1fr));
      gap: 16px;
      align-items: start;
      & > .stack {
        gap: 16px;
      }
    }
    & .finding {
      display: grid;
      grid-template-columns: 84px minmax(0, 1fr);
      gap: 14px;
      padding: 14px 16px;
    }
    & .finding .wrap {
      gap: 6px 14px;
    }
    & .finding + .finding {
      border-top: 1px solid var(--border);
    }
    & .finding .stack {
      gap: 8px;
    }
    & .finding .link {
      flex: 0 1 auto;
      max-width: 320px;
    }
    & .cost b {
      display: block;
      font-size: 15px;
    }
    & .cost span {
      font-size: 12px;
    }
  }
`;

function figureText({ value, unit }: Finding["figures"][number]): string {
  return abbreviate(formatValue(value, unit === "%" ? "percent" : unit), 80);
}

function renderFinding(
  workspace: Workspace,
  { summary, costMs, advice, figures: evidence, range, host, events }: Finding,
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
      <p class="muted prose">${advice}</p>
      ${figures(
        evidence.map((figure) => [figure.label, figureText(figure)]),
        "small",
      )}
      ${(events[0] ?? range) ? html`<p class="row wrap"><button @click=${show}>Show on timeline${icon("arrow")}</button>${links}</p>` : nothing}
    </div>
  </li>`;
}

function renderTypicalStep({
  durationMs,
  partsMs,
}: NonNullable<Explanation["typicalStep"]>): TemplateResult {
  const parts = (Object.keys(PART_TITLES) as StepPart[]).filter((part) => partsMs[part] > 0);
  return html`<section class="card padded">
    <h3>The typical step</h3>
    <div class="shares">
      ${parts.map((part) => html`<span .style=${`flex:${partsMs[part] / durationMs};background:var(--${part})`}></span>`)}
    </div>
    <ul class="legend">
      ${parts.map(
        (part) =>
          html`<li class="row">
            <span class="swatch" .style=${`background:var(--${part})`}></span>${PART_TITLES[part]}<b
              >${formatPercent(partsMs[part] / durationMs)}</b
            >
            <span class="muted">${formatDuration(partsMs[part])}</span>
          </li>`,
      )}
    </ul>
  </section>`;
}

/** What `explain` found, and where the time of each step went. */
class OverviewPage extends PageComponent {
  static override sheets = [...PageComponent.sheets, styles];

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

  #renderOverview(
    { healthy, summary, findings, typicalStep }: Explanation,
    steps: readonly StepBreakdown[],
  ): TemplateResult {
    const { workspace, theme } = this;
    const list = html`<ol class="card" aria-label="Findings">
      ${findings.map((finding) => renderFinding(workspace, finding))}
    </ol>`;
    const noSteps = html`<section class="card">
      ${emptyNotice("This profile has no steps", STEP_ADVICE)}
    </section>`;
    return html`<div class="heading verdict">
        <span class=${healthy ? "success" : "warning"}>${icon(healthy ? "check" : "alert")}</span>
        <h2 class="prose">${summary}</h2>
      </div>
      <div class="halves">
        ${findings.length > 0 ? list : nothing}
        <div class="stack">
          ${typicalStep ? renderTypicalStep(typicalStep) : nothing}
          ${steps.length > 0 ? html`${renderStepTimes(workspace, theme, steps)}<tracelane-steps-table class="card" .workspace=${workspace} .theme=${theme}></tracelane-steps-table>` : noSteps}
        </div>
      </div>`;
  }
}

define("tracelane-overview-page", OverviewPage);

export function render({ theme }: ViewerContext, workspace: Workspace | null): TemplateResult {
  return html`<tracelane-overview-page
    .workspace=${workspace}
    .theme=${theme}
  ></tracelane-overview-page>`;
}
