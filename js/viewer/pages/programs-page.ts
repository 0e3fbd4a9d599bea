import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Instruction } from "../../engine/program-types.js";
import type { ViewerContext } from "../common/viewer-context.js";
import type { Workspace } from "../state/workspace.js";
import { define, valueOf } from "../ui/component.js";
import { EngineTask } from "../ui/engine-task.js";
import { abbreviate, formatDuration } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { busyNotice, emptyNotice, failureNotice, renderTask } from "../ui/notices.js";
import type { Row } from "../ui/table/source.js";
import { hostPicker, PageComponent } from "./page-parts.js";
import { renderInstruction } from "./programs/instruction-facts.js";
import "./programs/program-graph.js";
import { programStyles } from "./programs/program-styles.js";
import "./programs/program-text.js";

const NO_PROGRAMS =
  "JAX records the programs that run while it profiles. Or open their .hlo_proto.pb files, alone or with the profile.";

/** The compiled programs by their time, and one of them as text and as a graph. */
class ProgramsPage extends PageComponent {
  static override sheets = [...PageComponent.sheets, programStyles];

  readonly #programs = new EngineTask(this, {
    args: () => [this.#host],
    task: async ([host], { signal }) => {
      const columns = ["name", "device_ms", "device_percent", "has_text"];
      return (await this.workspace.trace.table("programs", { host, columns, signal })).rows;
    },
  });
  readonly #instruction = new EngineTask(this, {
    args: () =>
      [
        this.#current?.name,
        this.workspace.choices.get("programs.instruction"),
        this.#host,
      ] as const,
    task: async ([program, instruction, host], { signal }) =>
      typeof program === "string"
        ? this.workspace.trace.instruction({ program, instruction, host, signal })
        : null,
  });

  get #host(): number | undefined {
    return this.workspace.toolHost ?? undefined;
  }

  get #current(): Row | undefined {
    const programs = this.#programs.value ?? [];
    const chosen = this.workspace.choices.get("programs.program");
    return (
      programs.find(({ name }) => name === chosen) ??
      programs.find((row) => row.has_text) ??
      programs[0]
    );
  }

  protected override render(): unknown {
    return renderTask(this.#programs, this.waiting("Timing the programs"), (programs) => {
      if (programs.length === 0)
        return emptyNotice("This profile has no compiled programs", NO_PROGRAMS);
      return html`<div class="program-list" role="group" aria-label="Programs">
          ${hostPicker(this.workspace)} ${programs.map((program) => this.#renderChoice(program))}
        </div>
        ${this.#renderCurrent()}`;
    });
  }

  #renderChoice(program: Row): TemplateResult {
    const name = String(program.name);
    return html`<button
      class="quiet"
      title=${abbreviate(name)}
      aria-current=${program === this.#current ? "page" : "false"}
      .style=${`--share:${Number(program.device_percent)}%`}
      @click=${() => this.workspace.revealInstruction(name, "")}
    >
      <span class="clip grow">${abbreviate(name)}</span>
      ${typeof program.device_ms === "number" ? html`<span class="muted">${formatDuration(program.device_ms)}</span>` : nothing}
    </button>`;
  }

  /** The last instruction stays while the next is fetched, so that nothing flickers. */
  #renderCurrent(): unknown {
    const { value, error } = this.#instruction;
    if (error) return failureNotice("This cannot be shown", error);
    return value && value.program === this.#current?.name
      ? this.#renderProgram(value)
      : busyNotice("Reading the program");
  }

  #renderProgram(instruction: Instruction): TemplateResult {
    const { workspace, theme } = this;
    const { choices } = workspace;
    return html`<div class="program-panes">
      <section class="program-source" aria-label="Text">
        <div class="row bar">
          <label class="searchbox grow">
            ${icon("search")}
            <input
              type="search"
              placeholder="Name, opcode, shape, scope or file"
              aria-label="Search the program"
              .value=${live(choices.get("programs.search"))}
              @input=${(event: Event) => choices.set("programs.search", valueOf(event))}
            />
          </label>
        </div>
        <tracelane-program-text
          .workspace=${workspace}
          .selected=${instruction}
        ></tracelane-program-text>
        ${renderInstruction(workspace, instruction)}
      </section>
      <tracelane-program-graph
        .workspace=${workspace}
        .theme=${theme}
        .selected=${instruction}
      ></tracelane-program-graph>
    </div>`;
  }
}

define("tracelane-programs-page", ProgramsPage);

export function render({ theme }: ViewerContext, workspace: Workspace | null): TemplateResult {
  return html`<tracelane-programs-page
    .workspace=${workspace}
    .theme=${theme}
  ></tracelane-programs-page>`;
}
