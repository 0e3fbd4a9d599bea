import { html, nothing, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import type { TableInfo, TableOptions } from "../../../engine/table-types.js";
import { define } from "../../ui/component.js";
import { EngineTask } from "../../ui/engine-task.js";
import { emptyNotice, renderTask } from "../../ui/notices.js";
import { type EngineTable, openTable, renderEngineTable } from "../engine-table.js";
import { PageComponent } from "../page-parts.js";

/** Shows one table of one host or all, for all its life. */
export class ToolView extends PageComponent {
  @property({ attribute: false }) info!: TableInfo;
  @property({ attribute: false }) options!: TableOptions;

  protected renderResult<Result>(
    task: EngineTask<[], Result>,
    complete: (result: Result) => unknown,
  ): unknown {
    return renderTask(task, this.waiting(`Computing ${this.info.title}`), complete);
  }
}

export function renderNotes(notes: readonly string[]): unknown {
  if (notes.length === 0) return nothing;
  return html`<ul class="bullets" aria-label="Notes on the table">
    ${notes.map((text) => html`<li class="prose">${text}</li>`)}
  </ul>`;
}

export function renderNoRows(): TemplateResult {
  return html`<section class="card">
    ${emptyNotice("There are no rows", "Nothing that this table counts was recorded for this host.")}
  </section>`;
}

/** Any table that has no view of its own. */
class TableView extends ToolView {
  readonly #table = new EngineTask(this, {
    args: (): [] => [],
    task: (_, { signal }) => openTable(this.workspace, this.info.name, this.options, signal),
  });

  protected override render(): unknown {
    return this.renderResult(
      this.#table,
      (table) => html`${renderNotes(table.notes)}${this.#renderRows(table)}`,
    );
  }

  #renderRows(table: EngineTable): TemplateResult {
    if (table.totalRows === 0) return renderNoRows();
    return html`<section class="card rest">
      ${renderEngineTable(this.workspace, `tools.${this.info.name}`, table)}
    </section>`;
  }
}

define("tracelane-table-view", TableView);
