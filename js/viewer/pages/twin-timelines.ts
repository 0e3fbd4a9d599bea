import { css, html, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { Step } from "../../engine/analysis-types.js";
import type { Observable } from "../state/observable.js";
import type { Workspace } from "../state/workspace.js";
import "../timeline/timeline-page.js";
import { Component, define } from "../ui/component.js";
import { formatDuration } from "../ui/format.js";
import type { Theme } from "../ui/theme.js";
import { picker } from "./page-parts.js";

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
    & .caption .badge {
      background: var(--accent);
      color: var(--on-accent);
    }
  }
`;

function stepsOf({ steps }: Workspace): readonly Step[] {
  return steps.get(Math.min(...steps.keys())) ?? [];
}

function medianStep(steps: readonly Step[]): Step | undefined {
  return steps.toSorted((a, b) => a.durationMs - b.durationMs)[steps.length >> 1];
}

/** Two timelines that move as one, with a chosen step of each starting at the same place. */
class TwinTimelines extends Component {
  static override sheets = [styles];
  @property({ attribute: false }) pair!: readonly [Workspace, Workspace];
  @property({ attribute: false }) theme!: Theme;
  /** Without steps, the starts of the traces line up. */
  @state() private chosen: readonly (Step | undefined)[] = [];
  #unlink: (() => void)[] = [];

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const unlink of this.#unlink.splice(0)) unlink();
  }

  protected override observed(): readonly Observable[] {
    return this.pair;
  }

  protected override willUpdate(changes: PropertyValues): void {
    if (!this.hasUpdated)
      this.chosen = this.pair.map((workspace) => medianStep(stepsOf(workspace)));
    if (changes.has("chosen")) this.#lineUp();
  }

  protected override render(): unknown {
    return this.pair.map((workspace, side) => this.#renderSide(workspace, side));
  }

  #renderSide(workspace: Workspace, side: number): TemplateResult {
    const letter = side === 0 ? "A" : "B";
    const steps = stepsOf(workspace);
    const titles = steps.map((step) => `${step.name} · ${formatDuration(step.durationMs)}`);
    const current = steps.findIndex((step) => step === this.chosen[side]);
    const choose = (index: number): void =>
      void (this.chosen = this.chosen.with(side, steps[index]));
    const caption = html`<div class="row grow caption">
      <span class="badge">${letter}</span
      ><b class="clip grow" title=${workspace.title}>${workspace.title}</b>
      ${steps.length > 0 ? picker(`Step of ${letter}`, titles, current, choose) : html`<span class="muted clip">No steps; lined up at its start</span>`}
    </div>`;
    return html`<tracelane-timeline-page
      role="group"
      aria-label="Timeline ${letter}"
      .caption=${caption}
      .workspace=${workspace}
      .theme=${this.theme}
    ></tracelane-timeline-page>`;
  }

  #lineUp(): void {
    const [a, b] = this.pair;
    const [stepA, stepB] = this.chosen;
    const shiftMs = (stepB?.startMs ?? 0) - (stepA?.startMs ?? 0);
    const shifted = ({ startMs, endMs }: { startMs: number; endMs: number }, byMs: number) => ({
      startMs: startMs + byMs,
      endMs: endMs + byMs,
    });
    for (const unlink of this.#unlink.splice(0)) unlink();

    // Each may go wherever either has data, or one would hold the other back.
    const bounds = {
      startMs: Math.min(0, -shiftMs),
      endMs: Math.max(a.trace.info.durationMs, b.trace.info.durationMs - shiftMs),
    };
    a.viewport.setBounds(bounds);
    b.viewport.setBounds(shifted(bounds, shiftMs));
    let following = false;
    const follow = (leader: Workspace, follower: Workspace, byMs: number) => (): void => {
      if (following) return;
      following = true;
      follower.viewport.show(shifted(leader.viewport.range, byMs));
      following = false;
    };
    const startMs = stepA?.startMs ?? 0;
    const lengthMs = Math.max(stepA?.durationMs ?? 0, stepB?.durationMs ?? 0);
    if (lengthMs > 0) a.viewport.fit({ startMs, endMs: startMs + lengthMs });
    follow(a, b, shiftMs)();
    this.#unlink = [
      a.viewport.subscribe(follow(a, b, shiftMs)),
      b.viewport.subscribe(follow(b, a, -shiftMs)),
    ];
  }
}

define("tracelane-twin-timelines", TwinTimelines);
