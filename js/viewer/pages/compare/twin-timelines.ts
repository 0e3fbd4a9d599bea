import { css, html, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Observable } from "../../state/observable.js";
import type { Workspace } from "../../state/workspace.js";
import "../../timeline/timeline-page.js";
import { clipMiddle } from "../../ui/clip-middle.js";
import { Component, define } from "../../ui/component.js";
import { withoutSuffixes } from "../../ui/download.js";
import { describeStep } from "../../ui/step-text.js";
import type { Theme } from "../../ui/theme.js";
import { picker } from "../page-parts.js";
import { type Comparison, typicalStep } from "./comparison.js";

const styles = css`
  tracelane-twin-timelines {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    & > * {
      position: relative;
    }
    & > * + * {
      border-top: 2px solid var(--border);
    }
    & .toolbar {
      background: var(--surface);
    }
    & tracelane-timeline-page .events {
      flex-basis: 180px;
    }
    & .caption .picker {
      flex: 0 1 auto;
      white-space: nowrap;
    }
    & .caption b {
      min-width: 60px;
    }
    & .caption .badge {
      background: var(--accent);
      color: var(--on-accent);
    }
  }
`;

const LETTERS = ["A", "B"];

/** The two timelines of a comparison, each with its choice of host and step. */
class TwinTimelines extends Component {
  static override sheets = [styles];
  @property({ attribute: false }) comparison!: Comparison;
  @property({ attribute: false }) theme!: Theme;

  protected override observed(): readonly Observable[] {
    return [this.comparison];
  }

  protected override render(): unknown {
    return this.comparison.sides.map((workspace, side) => {
      const caption = html`<div class="row grow caption">
        <span class="badge">${LETTERS[side]}</span>
        <b class="grow" title=${workspace.title}>${clipMiddle(withoutSuffixes(workspace.title))}</b>
        ${guard([this.comparison.steps[side]], () => this.#renderPickers(workspace, side))}
      </div>`;
      return html`<tracelane-timeline-page
        role="group"
        aria-label="Timeline ${LETTERS[side]}"
        .caption=${caption}
        .workspace=${workspace}
        .theme=${this.theme}
      ></tracelane-timeline-page>`;
    });
  }

  #renderPickers(workspace: Workspace, side: number): TemplateResult {
    const { comparison } = this;
    const chosen = comparison.steps[side];
    if (!chosen) return html`<span class="muted clip">No steps; lined up at its start</span>`;
    const hosts = [...workspace.steps.keys()].sort((a, b) => a - b);
    const steps = workspace.steps.get(chosen.host) ?? [];
    const hostPicker = picker(
      `Host of ${LETTERS[side]}`,
      hosts.map((host) => workspace.tracks.hostName(host)),
      hosts.indexOf(chosen.host),
      (i) => comparison.chooseStep(side, typicalStep(workspace, chosen.kind, hosts[i])),
    );
    const stepPicker = picker(
      `Step of ${LETTERS[side]}`,
      steps.map((step) => `${step.name} · ${describeStep(step)}`),
      steps.indexOf(chosen),
      (i) => comparison.chooseStep(side, steps[i]),
    );
    return html`${hosts.length > 1 ? hostPicker : nothing}${stepPicker}`;
  }
}

define("tracelane-twin-timelines", TwinTimelines);
