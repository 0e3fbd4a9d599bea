import { css, html, nothing, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import "../drawer/drawer.js";
import { clamp } from "../state/viewport.js";
import type { Workspace } from "../state/workspace.js";
import { define, WorkspaceComponent } from "../ui/component.js";
import { abbreviate, formatCount, formatDuration, formatExactTime } from "../ui/format.js";
import { splitter } from "../ui/splitter.js";
import { type Command, COMMANDS, type CommandTarget, isForControl, keyName } from "./commands.js";
import "./overview-strip.js";
import "./timeline.js";
import type { Timeline } from "./timeline.js";
import { renderToolbar } from "./toolbar.js";

const styles = css`
  tracelane-timeline-page {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    & .columns {
      position: relative;
      display: flex;
      flex: 1;
      flex-direction: column;
      min-height: 0;
    }
    & .toolbar {
      flex: none;
      height: 40px;
      padding-right: 8px;
      border-bottom: 1px solid var(--border);
    }
    & .track-tools {
      flex: none;
      gap: 2px;
      align-self: stretch;
      width: var(--gutter);
      padding: 0 4px 0 8px;
      border-right: 1px solid var(--border);
    }
    & .events {
      flex: 0 1 300px;
      min-width: 90px;
    }
    & .hits {
      white-space: nowrap;
    }
    & .hint {
      font-size: 12px;
      text-align: right;
    }
    & .cluster {
      display: flex;
      gap: 2px;
    }
    & .zoom {
      padding-left: 8px;
      border-left: 1px solid var(--border);
    }
    & .drawer {
      position: relative;
      display: flex;
      flex: none;
      max-height: 70%;
      border-top: 1px solid var(--border);
    }
    @container (width < 1000px) {
      & .hint {
        visibility: hidden;
      }
    }
    @container (width < 680px) {
      & .cluster[role="group"] {
        display: none;
      }
    }
  }
`;

function announcement({ selection, tracks, names }: Workspace): string {
  if (!selection) return "";
  if (selection.kind === "range") {
    const where = selection.tracks ? formatCount(selection.tracks.length, "track") : "all tracks";
    return `Selected ${formatDuration(selection.endMs - selection.startMs)} from ${formatExactTime(selection.startMs)}, on ${where}`;
  }
  const { name, durationMs, startMs, track } = selection.event;
  return `Selected ${abbreviate(names.short(name))}, ${formatDuration(durationMs)} at ${formatExactTime(startMs)}, on ${abbreviate(tracks.describe(track))}`;
}

/** The timeline with its toolbar, overview strip and drawer, and the keys that work on them. */
export class TimelinePage extends WorkspaceComponent implements CommandTarget {
  static override sheets = [styles];
  /** Where two timelines share the screen, this says which is which, and the overview strip is left out. */
  @property({ attribute: false }) caption: TemplateResult | undefined;
  @state() private gutterWidth: number | undefined;
  @state() private drawerHeight: number | undefined;

  constructor() {
    super();
    this.addEventListener("keydown", (event) => this.handleKey(event));
    // Of two timelines, the keys stay with the one that had them.
    this.addEventListener("focuslost", (event) => {
      if (!this.caption) return;
      event.stopPropagation();
      this.focus();
    });
  }

  handleKey(event: KeyboardEvent): void {
    if (isForControl(event)) return;
    // In the drawer, the arrow keys scroll.
    if (
      event.key.startsWith("Arrow") &&
      !event.shiftKey &&
      (event.composedPath()[0] as Element).closest(".drawer")
    )
      return;
    if (!this.#timeline?.holdKey(event)) {
      const name = keyName(event);
      const command = COMMANDS.find(({ keys }) => keys.includes(name));
      if (!command) return;
      this.runCommand(command);
    }
    event.preventDefault();
  }

  runCommand(command: Command): void {
    this.workspace.run(Promise.resolve(command.run(this)));
  }

  focusField(name: "search" | "filter"): void {
    const field = this.querySelector<HTMLInputElement>(`input[name=${name}]`);
    field?.focus();
    field?.select();
  }

  override focus(): void {
    this.#timeline?.focus();
  }

  protected override async getUpdateComplete(): Promise<boolean> {
    const complete = await super.getUpdateComplete();
    await this.#timeline?.updateComplete;
    return complete;
  }

  get #timeline(): Timeline | null {
    return this.querySelector("tracelane-timeline");
  }

  protected override render(): TemplateResult {
    const { workspace, theme } = this;
    const isNarrow = this.clientWidth > 0 && this.clientWidth < 800;
    this.gutterWidth ??= isNarrow ? 160 : 240;
    const gutter = this.gutterWidth;
    return html`<div class="columns" .style=${`--gutter:${gutter}px`}>
        ${renderToolbar(workspace, () => this.focus(), this.caption)}
        ${this.caption ? nothing : html`<tracelane-overview-strip .workspace=${workspace} .theme=${theme}></tracelane-overview-strip>`}
        <tracelane-timeline .workspace=${workspace} .theme=${theme}></tracelane-timeline>
        ${splitter({ label: "Width of the track names", axis: "x", size: gutter, min: 120, max: 640, onResize: (size) => (this.gutterWidth = size) })}
      </div>
      ${workspace.selection ? this.#renderDrawer() : nothing}
      <div class="unseen" aria-live="polite">${announcement(workspace)}</div>`;
  }

  #renderDrawer(): TemplateResult {
    const { workspace, theme } = this;

    this.drawerHeight ??= clamp(Math.round(this.clientHeight * 0.34), 150, 280);
    const size = this.drawerHeight;
    const onResize = (height: number): void => {
      this.drawerHeight = height;
    };
    return html`<div class="drawer" .style=${workspace.drawerOpen ? `height:${size}px` : ""}>
      ${workspace.drawerOpen ? splitter({ label: "Height of the details", axis: "y", size, min: 100, max: Math.max(size, this.clientHeight * 0.7), onResize }) : nothing}
      <tracelane-drawer .workspace=${workspace} .theme=${theme}></tracelane-drawer>
    </div>`;
  }
}

define("tracelane-timeline-page", TimelinePage);
