import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import type { Instruction, ProgramLine } from "../../../engine/program-types.js";
import { define, WorkspaceComponent } from "../../ui/component.js";
import { EngineTask } from "../../ui/engine-task.js";
import { abbreviate, formatCount, formatDuration } from "../../ui/format.js";
import { failureNotice } from "../../ui/notices.js";
import { selectInstruction } from "./instruction-facts.js";
import { LINE_PIXELS } from "./program-styles.js";

/** Three pages are held: the one at the top of the screen, and one on each side. */
const PAGE_LINES = 100;
const LONGEST_LINE = 1000;

/** A program's text with each instruction's time. Only the lines near the screen have elements. */
class ProgramTextView extends WorkspaceComponent {
  @property({ attribute: false }) selected!: Instruction;
  @state() private firstLine = 0;

  /** Where it last scrolled to, so that it does so once. */
  #revealed = "";

  readonly #text = new EngineTask(this, {
    args: () =>
      [this.selected.program, this.#search, this.firstLine, this.workspace.toolHost] as const,
    task: async ([program, search, offset, host], { signal }) => {
      const options = {
        program,
        search,
        offset,
        limit: 3 * PAGE_LINES,
        host: host ?? undefined,
        signal,
      };
      return { ...(await this.workspace.trace.programText(options)), offset, search };
    },
  });

  get #search(): string {
    return this.workspace.choices.get("programs.search").trim();
  }

  protected override render(): unknown {
    const { value: text, error } = this.#text;
    if (error) return failureNotice("The text cannot be shown", error);
    const status = text?.search
      ? html`<p class="muted matches" role="status">${formatCount(text.totalLines, "line")}</p>`
      : nothing;
    return html`${status}
      <div
        class="program-lines mono"
        tabindex="0"
        role="group"
        aria-label="The program's text"
        @scroll=${(event: Event) => this.#scrolled(event)}
      >
        <div
          .style=${`height:${(text?.totalLines ?? 0) * LINE_PIXELS}px;padding-top:${(text?.offset ?? 0) * LINE_PIXELS}px`}
        >
          ${text?.lines.map((line) => this.#renderLine(line, text.mostMs))}
        </div>
      </div>`;
  }

  protected override updated(changes: PropertyValues): void {
    super.updated(changes);
    const text = this.#text.value;
    const scroller = this.querySelector(".program-lines");
    if (!scroller || text?.program !== this.selected.program || text.search !== this.#search)
      return;
    const place = `${text.program} ${text.search || this.selected.name}`;
    if (place === this.#revealed) return;
    this.#revealed = place;
    const top = text.search ? 0 : this.selected.line * LINE_PIXELS;
    const isOnScreen =
      top >= scroller.scrollTop && top + LINE_PIXELS <= scroller.scrollTop + scroller.clientHeight;
    if (!isOnScreen) scroller.scrollTop = top - scroller.clientHeight / 2;
  }

  #scrolled(event: Event): void {
    const page = Math.floor((event.target as HTMLElement).scrollTop / LINE_PIXELS / PAGE_LINES);
    this.firstLine = Math.max(0, page - 1) * PAGE_LINES;
  }

  #renderLine({ text, instruction, deviceMs }: ProgramLine, mostMs: number): TemplateResult {
    const shown = abbreviate(text, LONGEST_LINE);
    const time = html`<span
      class="time"
      .style=${`--share:${(100 * (deviceMs ?? 0)) / (mostMs || 1)}%`}
      >${deviceMs === null ? "" : formatDuration(deviceMs)}</span
    >`;
    const margin = mostMs > 0 ? time : nothing;
    if (instruction === null) return html`<div class="line">${margin}<b>${shown}</b></div>`;
    return html`<button
      class="line"
      aria-current=${instruction === this.selected.name}
      @click=${() => selectInstruction(this.workspace, instruction)}
    >
      ${margin}<span>${shown}</span>
    </button>`;
  }
}

define("tracelane-program-text", ProgramTextView);
