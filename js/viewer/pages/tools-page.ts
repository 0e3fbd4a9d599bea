import { Task } from "@lit/task";
import { css, html, nothing, type TemplateResult } from "lit";
import { state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { literal, html as staticHtml, type StaticValue } from "lit/static-html.js";
import type { ToolAvailability, ToolOptions } from "../../engine/analysis-types.js";
import type { ShellContext } from "../shell/shell.js";
import type { Workspace } from "../state/workspace.js";
import { define } from "../ui/component.js";
import { download, fileStem } from "../ui/download.js";
import { emptyNotice, renderTask } from "../ui/notices.js";
import { hostPicker, PageComponent, picker, sheet } from "./page-parts.js";
import "./tools/memory-view.js";
import "./tools/op-tree-view.js";
import "./tools/tables-view.js";
import type { ToolResult } from "./tools/tool-view.js";

const GROUPINGS = ["program", "category", "provenance"] as const;

const OWN_VIEWS: Record<string, StaticValue> = {
  memory_profile: literal`tracelane-memory-view`,
  op_profile: literal`tracelane-op-tree-view`,
};

const styles = css`
  .page > tracelane-tools-page {
    flex-direction: row;
    & .tool-list {
      display: flex;
      flex: none;
      flex-direction: column;
      gap: 2px;
      width: 200px;
      padding: 12px 8px;
      border-right: 1px solid var(--border);
      overflow: auto;
    }
    & .tool-list button {
      justify-content: start;
      min-height: 30px;
      color: var(--text);
      text-align: left;
      white-space: normal;
    }
    & .tool-list .lacking {
      color: var(--muted);
    }
    & .tool-list button[aria-current="page"] {
      color: var(--accent);
      font-weight: 600;
    }
    & .tool-list p {
      padding: 14px 11px 2px;
      font-size: 11px;
      font-weight: 600;
      letter-spacing: 0.03em;
      text-transform: uppercase;
    }
    & .tool-view {
      display: contents;
    }
    @container (width < 760px) {
      & .tool-list {
        width: 140px;
      }
    }
  }
`;

/** The analyses of the profile, one at a time. */
class ToolsPage extends PageComponent {
  static override sheets = [...PageComponent.sheets, styles];
  @state() private groupBy: NonNullable<ToolOptions["groupBy"]> = "program";

  readonly #tools = new Task(this, { args: () => [], task: () => this.workspace.trace.tools() });
  readonly #result = new Task(this, {
    args: () => [this.#current, this.workspace.toolHost, this.groupBy] as const,
    task: async ([tool, host, groupBy]): Promise<ToolResult | null> => {
      if (!tool?.available) return null;
      const { name } = tool;
      const options = { host: host ?? undefined, ...(name === "op_profile" && { groupBy }) };
      const downloadCsv = (table?: number): void =>
        this.workspace.run(this.#downloadCsv(name, { ...options, table }));
      const { trace } = this.workspace;
      const data = await (name in OWN_VIEWS
        ? trace.tool(name, options)
        : trace.toolTables(name, options));
      return { name, data, downloadCsv };
    },
  });

  get #current(): ToolAvailability | undefined {
    const tools = this.#tools.value;
    return (
      tools?.find(({ name }) => name === this.workspace.tool) ??
      tools?.find(({ available }) => available) ??
      tools?.[0]
    );
  }

  protected override render(): unknown {
    return renderTask(this.#tools, this.waiting("Finding the tools that apply"), (tools) => {
      const lacking = tools.filter(({ available }) => !available);
      return html`<div class="tool-list" role="group" aria-label="Tools">
          ${tools.filter(({ available }) => available).map((tool) => this.#renderChoice(tool))}
          ${lacking.length > 0 ? html`<p class="muted">No data</p>` : nothing}
          ${lacking.map((tool) => this.#renderChoice(tool))}
        </div>
        ${this.#current ? sheet(this.#renderTool(this.#current), true) : nothing}`;
    });
  }

  #renderChoice(tool: ToolAvailability): TemplateResult {
    return html`<button
      class="quiet ${tool.available ? "" : "lacking"}"
      aria-current=${tool === this.#current ? "page" : "false"}
      @click=${() => this.workspace.set({ tool: tool.name })}
    >
      ${tool.title}
    </button>`;
  }

  #renderTool({ name, title, available, reason }: ToolAvailability): TemplateResult {
    const grouping = picker(
      "Group by",
      GROUPINGS,
      GROUPINGS.indexOf(this.groupBy),
      (i) => (this.groupBy = GROUPINGS[i] ?? "program"),
    );
    return html`<div class="heading">
        <h2 class="grow">${title}</h2>
        ${available && name === "op_profile" ? grouping : nothing}
        ${available ? hostPicker(this.workspace) : nothing}
      </div>
      ${
        available
          ? renderTask(
              this.#result,
              this.waiting(`Computing ${title}`),
              (result) => result && keyed(result, this.#renderResult(result)),
            )
          : html`<section class="card">
              ${emptyNotice("This profile has no data for this tool", reason ?? "")}
            </section>`
      }`;
  }

  #renderResult(result: ToolResult): TemplateResult {
    const view = OWN_VIEWS[result.name] ?? literal`tracelane-tables-view`;
    return staticHtml`<${view} class="tool-view" .workspace=${this.workspace} .theme=${this.theme} .result=${result}></${view}>`;
  }

  async #downloadCsv(name: string, options: ToolOptions & { table?: number }): Promise<void> {
    const csv = await this.workspace.trace.toolCsv(name, options);
    download(
      `${fileStem(this.workspace.title)}-${name}.csv`,
      new Blob([csv], { type: "text/csv" }),
    );
  }
}

define("tracelane-tools-page", ToolsPage);

export function render({ theme }: ShellContext, workspace: Workspace | null): TemplateResult {
  return html`<tracelane-tools-page
    .workspace=${workspace}
    .theme=${theme}
  ></tracelane-tools-page>`;
}
