import { css, html, nothing, type TemplateResult } from "lit";

import { live } from "lit/directives/live.js";
import type { StepBreakdown, StepPart } from "../../engine/analysis-types.js";
import type { ClockMethod, Host } from "../../engine/types.js";
import type { ViewerContext } from "../common/viewer-context.js";
import type { ClockChange } from "../state/public-types.js";
import type { Workspace } from "../state/workspace.js";
import { define, submitted, valueOf } from "../ui/component.js";
import { EngineTask } from "../ui/engine-task.js";
import { formatCount, formatDuration, formatNumber, UNKNOWN } from "../ui/format.js";
import { emptyNotice, renderTask } from "../ui/notices.js";
import "./heat-map.js";
import type { Measure } from "./heat-grid.js";
import { keptChoice, PageComponent, PART_TITLES, picker, sheet } from "./page-parts.js";

const METHOD_TITLES: Record<ClockMethod, string> = {
  none: "Not aligned",
  "wall-clock": "Wall clock",
  collectives: "Ends of collectives",
  step: "Start of a step",
  manual: "Set by hand",
};

const MEASURES: readonly (readonly [string, Measure])[] = [
  ["Step time", (step) => step.durationMs],
  ["Step time less communication", (step) => step.durationMs - step.partsMs.communication],
  ...(Object.keys(PART_TITLES) as StepPart[]).map(
    (part) => [PART_TITLES[part], (step: StepBreakdown) => step.partsMs[part]] as const,
  ),
];

const styles = css`
  tracelane-hosts-page {
    & .clocks {
      overflow-x: auto;
    }
    & table {
      width: 100%;
      border-collapse: collapse;
    }
    & th,
    & td {
      height: 36px;
      padding: 0 16px;
      border-top: 1px solid var(--grid);
      text-align: left;
      white-space: nowrap;
    }
    & thead th {
      height: 30px;
      border-block: 1px solid var(--border);
      background: var(--surface);
      color: var(--muted);
      font-size: 12px;
    }
    & tbody th {
      font-weight: 400;
    }
    & td.clip {
      max-width: 280px;
    }
    & .numeric,
    & td input {
      text-align: right;
    }
    & td input {
      width: 150px;
    }
    & .align {
      padding: 12px 16px;
      & select {
        max-width: 180px;
      }
    }
  }
`;

/** Which host was slow in which step, and how the hosts' clocks are lined up. */
class HostsPage extends PageComponent {
  static override sheets = [...PageComponent.sheets, styles];

  readonly #steps = new EngineTask(this, {
    args: () => [this.workspace.revision],
    task: (_, { signal }) => this.workspace.trace.stepBreakdown({ signal }),
  });

  protected override firstUpdated(): void {
    void this.workspace.derive();
  }

  protected override render(): TemplateResult {
    const { hosts } = this.workspace.trace.info;
    const lead =
      hosts.length > 1
        ? "A row that is hotter than the others is a host that holds the others up. Click a step to see it on the timeline."
        : "To compare the hosts of a run, open their files together, or the folder that holds them.";
    return sheet(
      html`<div class="heading">
          <div>
            <h2>${formatCount(hosts.length, "host")}</h2>
            <p class="muted">${lead}</p>
          </div>
        </div>
        <section class="card padded">
          ${renderTask(this.#steps, this.waiting("Breaking down the steps"), (steps) => this.#renderHeatMap(steps))}
        </section>
        <section class="card">
          <div class="row wrap align">
            <h3 class="grow">Clocks</h3>
            ${hosts.length > 1 ? this.#renderAlignment() : nothing}
          </div>
          <div class="clocks">
            <table aria-label="Clocks">
              <thead>
                <tr>
                  <th>Host</th>
                  <th>File</th>
                  <th class="numeric">Events</th>
                  <th class="numeric">First event at (ms)</th>
                  <th>Placed by</th>
                  <th class="numeric">Uncertainty</th>
                </tr>
              </thead>
              <tbody>
                ${hosts.map((host) => this.#renderHost(host, hosts.length > 1))}
              </tbody>
            </table>
          </div>
        </section>`,
    );
  }

  #align(change: ClockChange): void {
    const { workspace } = this;
    workspace.run(workspace.setClocks([...workspace.clocks.changes, change]));
  }

  #renderHeatMap(steps: readonly StepBreakdown[]): TemplateResult {
    if (steps.every(({ match }) => match === null)) {
      return emptyNotice(
        "This profile has no steps",
        "The Overview page says where its time went, and how to mark steps.",
      );
    }
    // Collectives make every host's step as long as the slowest's, so only the rest tells them apart.
    const waitsForOthers =
      this.workspace.trace.info.hosts.length > 1 &&
      steps.some((step) => step.partsMs.communication > 0);
    const titles = MEASURES.map(([title]) => title);
    const { index, choose } = keptChoice(
      this.workspace,
      "hosts.measure",
      titles,
      waitsForOthers ? 1 : 0,
    );
    return html`<div class="row">
        <h3 class="grow">Hosts by steps</h3>
        ${picker("Show", titles, index, choose)}
      </div>
      <tracelane-heat-map
        .workspace=${this.workspace}
        .theme=${this.theme}
        .steps=${steps}
        .measure=${MEASURES[index]?.[1]}
      ></tracelane-heat-map>`;
  }

  #renderAlignment(): TemplateResult {
    const [steps = []] = this.workspace.steps.values();
    const byStep = (event: SubmitEvent): void =>
      this.#align({ method: "step", step: submitted(event)("step") });
    return html`<span class="muted">Align by</span>
      <button @click=${() => this.#align({ method: "wall-clock" })}>Wall clock</button>
      <button @click=${() => this.#align({ method: "collectives" })}>Collectives</button>
      ${
        steps.length > 0
          ? html`<form class="row" @submit=${byStep}>
              <button>Step</button>
              <select name="step" aria-label="Step to align by">
                ${steps.map(({ name }) => html`<option value=${name}>${name}</option>`)}
              </select>
            </form>`
          : nothing
      }
      ${this.workspace.clocks.changes.length > 0 ? html`<button @click=${() => this.workspace.run(this.workspace.setClocks([]))}>Undo all</button>` : nothing}`;
  }

  #renderHost(host: Host, movable: boolean): TemplateResult {
    const { workspace } = this;
    const show = (): void => {
      workspace.set({ page: "timeline" });
      workspace.tracks.exposeHost(host.id);
    };
    const move = (event: Event): void => {
      if (valueOf(event) !== "")
        this.#align({ method: "manual", host: host.name, offsetMs: Number(valueOf(event)) });
    };
    const offset = String(Number(host.offsetMs.toFixed(6)));
    return html`<tr>
      <th scope="row"><button class="link" @click=${show}>${host.name}</button></th>
      <td class="clip muted" title=${host.file}>
        ${host.recordings.length > 1 ? `${host.recordings.length} recordings: ` : ""}${host.file}
      </td>
      <td class="numeric">${formatNumber(host.events)}</td>
      <td class="numeric">
        ${movable ? html`<input type="number" step="any" aria-label="Offset of ${host.name} in ms" .value=${live(offset)} @change=${move} />` : offset}
      </td>
      <td>${METHOD_TITLES[host.clockMethod]}</td>
      <td class="numeric">
        ${host.clockUncertaintyMs === null ? UNKNOWN : `± ${formatDuration(host.clockUncertaintyMs)}`}
      </td>
    </tr>`;
  }
}

define("tracelane-hosts-page", HostsPage);

export function render({ theme }: ViewerContext, workspace: Workspace | null): TemplateResult {
  return html`<tracelane-hosts-page
    .workspace=${workspace}
    .theme=${theme}
  ></tracelane-hosts-page>`;
}
