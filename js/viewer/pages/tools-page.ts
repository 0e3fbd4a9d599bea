import { css, html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { literal, html as staticHtml } from "lit/static-html.js";
import type { TableInfo } from "../../engine/table-types.js";
import type { ViewerContext } from "../common/viewer-context.js";
import type { Workspace } from "../state/workspace.js";
import { define } from "../ui/component.js";
import { EngineTask } from "../ui/engine-task.js";
import { emptyNotice, renderTask } from "../ui/notices.js";
import { hostPicker, PageComponent, sheet } from "./page-parts.js";
import "./tools/op-tree-view.js";
import "./tools/owner-tree-view.js";
import "./tools/roofline-view.js";
import "./tools/table-view.js";
import { hardwareForm } from "./tools/hardware-form.js";
import { chosenKind, kindPicker } from "./tools/kind-picker.js";

const OWN_VIEWS = new Map([
  ["op_tree", literal`tracelane-op-tree-view`],
  ["module_tree", literal`tracelane-owner-tree-view`],
  ["source_tree", literal`tracelane-owner-tree-view`],
  ["roofline", literal`tracelane-roofline-view`],
]);
/** Their figures depend on what the devices can do. */
const RATED_TABLES = ["hardware", "roofline", "utilisation"];
const FIRST_TABLE = "ops";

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
    & .hardware-form {
      flex: none;
      & form {
        padding-top: 8px;
      }
      & input {
        width: 110px;
      }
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

/** The tables of the profile, one at a time. */
class ToolsPage extends PageComponent {
  static override sheets = [...PageComponent.sheets, styles];

  readonly #tools = new EngineTask(this, {
    args: () => [],
    task: (_, { signal }) => this.workspace.trace.tables({ signal }),
  });

  get #current(): TableInfo | undefined {
    const tables = this.#tools.value ?? [];
    const available = tables.filter((table) => table.available);
    return (
      tables.find(({ name }) => name === this.workspace.tool) ??
      available.find(({ name }) => name === FIRST_TABLE) ??
      available[0] ??
      tables[0]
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

  #renderChoice(tool: TableInfo): TemplateResult {
    return html`<button
      class="quiet ${tool.available ? "" : "lacking"}"
      aria-current=${tool === this.#current ? "page" : "false"}
      @click=${() => this.workspace.set({ tool: tool.name })}
    >
      ${tool.title}
    </button>`;
  }

  #renderTool(info: TableInfo): TemplateResult {
    const { title, description, available, reason } = info;
    const lacking = html`<section class="card">
      ${emptyNotice("This profile has no data for this table", reason ?? "")}
    </section>`;
    return html`<div class="heading">
        <div class="grow">
          <h2>${title}</h2>
          <p class="muted">Each row: ${description}</p>
        </div>
        ${available ? [kindPicker(this.workspace, info), hostPicker(this.workspace)] : nothing}
      </div>
      ${available && RATED_TABLES.includes(info.name) ? hardwareForm(this.workspace) : nothing}
      ${available ? this.#renderView(info) : lacking}`;
  }

  #renderView(info: TableInfo): unknown {
    const { workspace, theme } = this;
    const view = OWN_VIEWS.get(info.name) ?? literal`tracelane-table-view`;
    const options = { host: workspace.toolHost ?? undefined, kind: chosenKind(workspace, info) };
    return keyed(
      `${info.name} ${workspace.toolHost} ${options.kind} ${workspace.revision}`,
      staticHtml`<${view} class="tool-view" .workspace=${workspace} .theme=${theme} .info=${info} .options=${options}></${view}>`,
    );
  }
}

define("tracelane-tools-page", ToolsPage);

export function render({ theme }: ViewerContext, workspace: Workspace | null): TemplateResult {
  return html`<tracelane-tools-page
    .workspace=${workspace}
    .theme=${theme}
  ></tracelane-tools-page>`;
}
