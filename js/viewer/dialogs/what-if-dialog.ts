import { css, html, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { messageOf } from "../../engine/errors.js";
import type { Freed, PathBar, Prediction, Scale } from "../../engine/path-types.js";
import type { ViewerContext } from "../common/viewer-context.js";
import { swatch } from "../pages/overview/shares.js";
import { PART_TITLES } from "../pages/page-parts.js";
import type { Observable } from "../state/observable.js";
import { askedWhatIf, askWhatIf, type WhatIfRequest } from "../state/what-if.js";
import type { Workspace } from "../state/workspace.js";
import { define, submitted, valueOf } from "../ui/component.js";
import { EngineTask } from "../ui/engine-task.js";
import { abbreviate, formatDuration } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { busyNotice } from "../ui/notices.js";
import { DialogComponent } from "./dialog.js";

const FREED_TITLES: Record<Freed, string> = {
  launches: "Free launches",
  host: "A free host",
  input: "Free input",
  communication: "Free communication",
  "late-rank": "The late rank on time",
};

const styles = css`
  tracelane-what-if-dialog {
    & .paths {
      display: grid;
      grid-template-columns: auto 1fr auto;
      gap: 6px 12px;
      align-items: center;
      font-variant-numeric: tabular-nums;
    }
    & .path {
      position: relative;
      height: 26px;
      background: var(--surface);
      & span {
        position: absolute;
        inset-block: 0;
        min-width: 1px;
      }
    }
    & .swatch {
      display: inline-block;
      width: 10px;
      height: 10px;
      border-radius: 2px;
    }
    & .percent {
      width: 76px;
    }
    & .choices {
      gap: 6px 18px;
    }
    & ul {
      padding-left: 18px;
      list-style: disc;
    }
  }
`;

function renderPath(
  label: string,
  bars: readonly PathBar[],
  ms: number,
  longestMs: number,
): TemplateResult {
  const percent = (time: number): string => `${(100 * time) / longestMs}%`;
  return html`<span class="muted">${label}</span>
    <div class="path" role="img" aria-label="${label} critical path, ${formatDuration(ms)}">
      ${bars.map(
        ({ startMs, durationMs, reason, part, name }) =>
          html`<span
            title="${reason}: ${abbreviate(name, 120)}"
            .style=${`left:${percent(startMs)};width:${percent(durationMs)};background:var(--${part})`}
          ></span>`,
      )}
    </div>
    <b>${formatDuration(ms)}</b>`;
}

function renderPrediction({
  step,
  summary,
  baselineMs,
  predictedMs,
  recordedPath,
  predictedPath,
  assumptions,
}: Prediction): TemplateResult {
  const longestMs = Math.max(baselineMs, predictedMs ?? 0) || 1;
  const parts = new Set([...recordedPath, ...predictedPath].map(({ part }) => part));
  return html`<h3 class="prose" role="status">${summary}</h3>
    <div class="paths">
      ${renderPath("Recorded", recordedPath, baselineMs, longestMs)}
      ${predictedMs === null ? nothing : renderPath("Predicted", predictedPath, predictedMs, longestMs)}
    </div>
    <p class="row wrap choices muted">
      <span class="clip">The critical path of ${step ?? "the profile"}</span>
      ${[...parts].map((part) => html`<span>${swatch(part)} ${PART_TITLES[part]}</span>`)}
    </p>
    <ul class="muted" aria-label="Assumptions">
      ${assumptions.map((text) => html`<li class="prose">${text}</li>`)}
    </ul>`;
}

/** The changes to try, and the predicted step under the recorded one. */
class WhatIfDialog extends DialogComponent {
  static override sheets = [...DialogComponent.sheets, styles];
  @property({ attribute: false }) workspace!: Workspace;

  readonly #prediction = new EngineTask(this, {
    args: () => [JSON.stringify(this.#request)],
    task: (_, { signal }) => this.workspace.trace.whatIf({ ...this.#request, signal }),
  });

  get #request(): WhatIfRequest {
    return askedWhatIf(this.workspace) ?? {};
  }

  protected override observed(): readonly Observable[] {
    return [this.workspace.choices];
  }

  protected override render(): TemplateResult {
    const { scale = [], free = [] } = this.#request;
    const { value, error } = this.#prediction;
    const add = (event: SubmitEvent): void => {
      const match = submitted(event)("match");
      if (match !== "") this.#change({ scale: [...scale, { match, factor: 0.5 }] });
      (event.target as HTMLFormElement).reset();
    };
    const toggle = (what: Freed): void =>
      this.#change({
        free: free.includes(what) ? free.filter((each) => each !== what) : [...free, what],
      });
    const outcome = value ? renderPrediction(value) : busyNotice("Replaying the step");
    const body = html`<div class="stack">
      ${scale.map((each) => this.#renderScale(each, scale))}
      <form class="row" @submit=${add}>
        <input
          class="grow"
          name="match"
          aria-label="Part of a name"
          placeholder="A kernel, op, family, module or function"
          autocomplete="off"
        />
        <button>Scale it</button>
      </form>
      <div class="row wrap choices">
        ${(Object.keys(FREED_TITLES) as Freed[]).map(
          (what) =>
            html`<label class="row"
              ><input
                type="checkbox"
                .checked=${live(free.includes(what))}
                @change=${() => toggle(what)}
              />${FREED_TITLES[what]}</label
            >`,
        )}
      </div>
      ${error ? html`<p class="danger prose" role="alert">${messageOf(error)}</p>` : outcome}
    </div>`;
    return this.renderDialog("What if", body, true);
  }

  #change(change: WhatIfRequest): void {
    askWhatIf(this.workspace, { ...this.#request, ...change });
  }

  #renderScale(own: Scale, all: readonly Scale[]): TemplateResult {
    const name = abbreviate(this.workspace.names.short(String(own.match)), 80);
    const percent = live(String(Math.round(1000 * own.factor) / 10));
    const set = (event: Event): void => {
      if (valueOf(event) === "") return;
      const factor = Number(valueOf(event)) / 100;
      this.#change({ scale: all.map((each) => (each === own ? { ...own, factor } : each)) });
    };
    return html`<div class="row">
      <b class="grow clip" title=${own.match}>${name}</b>
      <input
        type="range"
        min="0"
        max="200"
        step="5"
        aria-label="Time of ${name}"
        .value=${percent}
        @input=${set}
      />
      <input
        class="percent"
        type="number"
        min="0"
        step="any"
        aria-label="Percent of the time of ${name}"
        .value=${percent}
        @change=${set}
      />
      <span class="muted">% of its time</span>
      ${iconButton("close", `Leave ${name} as it is`, () => this.#change({ scale: all.filter((each) => each !== own) }))}
    </div>`;
  }
}

define("tracelane-what-if-dialog", WhatIfDialog);

export function render(context: ViewerContext, workspace: Workspace | null): unknown {
  if (!workspace) return nothing;
  return html`<tracelane-what-if-dialog
    .context=${{ ...context, closeDialog: () => askWhatIf(workspace, null) }}
    .workspace=${workspace}
  ></tracelane-what-if-dialog>`;
}
