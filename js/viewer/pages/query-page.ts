import { html, nothing, type TemplateResult } from "lit";
import { TracelaneError } from "../../engine/errors.js";
import type { SqlResult } from "../../engine/sql-types.js";
import type { ViewerContext } from "../common/viewer-context.js";
import type { Observable } from "../state/observable.js";
import type { Workspace } from "../state/workspace.js";
import { define } from "../ui/component.js";
import { EngineTask } from "../ui/engine-task.js";
import { formatCount, formatDuration } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { busyNotice, emptyNotice, failureNotice } from "../ui/notices.js";
import { listSource } from "../ui/table/list-source.js";
import type { TableSource } from "../ui/table/source.js";
import { dataTable } from "../ui/table/table.js";
import { downloadCsv } from "./engine-table.js";
import { PageComponent, sheet } from "./page-parts.js";
import { QueryEditor } from "./query/editor.js";
import { forgetQueries } from "./query/history.js";
import { renderLibrary } from "./query/library.js";
import { layOnTimeline, reveal, spanOf } from "./query/places.js";
import { queryStyles } from "./query/query-styles.js";
import { type Outcome, QuerySession } from "./query/session.js";

const TABLE_KEY = "query.rows";

type Done = Extract<Outcome, { state: "done" }>;

const sources = new WeakMap<SqlResult, TableSource>();

function sourceOf(result: SqlResult): TableSource {
  if (!sources.has(result)) sources.set(result, listSource("Result", result.columns, result.rows));
  return sources.get(result)!;
}

/** SQL over the profile's tables. A query runs only at a click or a key, never because of a link. */
class QueryPage extends PageComponent {
  static override sheets = [...PageComponent.sheets, queryStyles];

  #editor: QueryEditor | undefined;
  #marked: Outcome | null = null;

  readonly #tables = new EngineTask(this, {
    args: () => [],
    task: (_, { signal }) => this.workspace.trace.tables({ signal }),
    onComplete: (tables) => this.#editor && (this.#editor.tables = tables),
  });

  get #session(): QuerySession {
    return QuerySession.of(this.workspace);
  }

  get #text(): string {
    return this.workspace.choices.get("query.text");
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#editor?.destroy();
    this.#editor = undefined;
  }

  protected override observed(): readonly Observable[] {
    return [this.workspace, this.#session];
  }

  protected override updated(): void {
    if (!this.isConnected) return;
    const editor = (this.#editor ??= this.#createEditor());
    editor.text = this.#text;
    const requested = this.workspace.takeRequestedQuery();
    if (requested !== null) this.#run(requested);

    const { outcome } = this.#session;
    if (outcome === this.#marked) return;
    this.#marked = outcome;
    const error = outcome?.state === "failed" && outcome.query === editor.text && outcome.error;
    editor.markFault(error instanceof TracelaneError ? error.offset : null);
  }

  protected override render(): unknown {
    const library = renderLibrary(this.#tables.value ?? [], {
      run: (query) => this.#run(query),
      insert: (text) => this.#editor?.insert(text),
      forget: () => (forgetQueries(), this.requestUpdate()),
    });
    const content = html`<section class="card query-card">
        <div class="query-editor" @keydown=${(event: Event) => event.stopPropagation()}></div>
        ${this.#renderBar()}
      </section>
      <section class="card rest">${this.#renderOutcome()}</section>`;
    return html`${library}${sheet(content, true)}`;
  }

  #createEditor(): QueryEditor {
    const editor = new QueryEditor(this.querySelector(".query-editor")!, this.#text, {
      change: (text) => this.workspace.choices.set("query.text", text),
      run: () => this.#run(editor.text),
    });
    editor.tables = this.#tables.value ?? [];
    return editor;
  }

  #run(query: string): void {
    const { choices } = this.workspace;
    if (query.trim() === "") return;
    // The order and filter of other rows would hide or mislead.
    if (query !== (this.#session.outcome?.query ?? this.#text)) {
      for (const name of ["sort", "filter"]) choices.set(`${TABLE_KEY}.${name}`, "");
    }
    choices.scrollTops.delete(TABLE_KEY);
    choices.set("query.text", query);
    void this.#session.run(query);
  }

  #renderBar(): TemplateResult {
    const { outcome } = this.#session;
    const isRunning = outcome?.state === "running";
    return html`<div class="query-bar row wrap">
      <button
        class="primary"
        title="Ctrl+Enter"
        ?disabled=${this.#text.trim() === ""}
        @click=${() => this.#run(this.#editor!.text)}
      >
        Run
      </button>
      ${isRunning ? html`<button @click=${() => this.#session.cancel()}>Cancel</button>` : nothing}
      <span class="muted grow" role="status"
        >${outcome?.state === "done" ? this.#describe(outcome) : ""}</span
      >
      ${outcome?.state === "done" ? this.#renderUses(outcome) : nothing}
    </div>`;
  }

  #describe({ query, result, elapsedMs, revision }: Done): string {
    const rows = formatCount(result.rows.length, "row");
    return [
      `${result.truncated ? `The first ${rows}` : rows} in ${formatDuration(Math.ceil(elapsedMs))}.`,
      result.truncated && "Sorting and filtering below cover only those; the CSV has all.",
      query !== this.#text && "The query has changed since.",
      revision !== this.workspace.revision &&
        "The profile's clocks or hardware have changed since.",
      ...result.notes,
    ]
      .filter(Boolean)
      .join(" ");
  }

  #renderUses({ query, result }: Done): TemplateResult {
    const { workspace } = this;
    const save = async () => downloadCsv(workspace, "query", await workspace.trace.sqlCsv(query));
    return html`<button
        ?disabled=${!result.rows.some((row) => spanOf(result, row))}
        @click=${() => workspace.run(layOnTimeline(workspace, query, result))}
      >
        ${icon("pin")}Show as a track
      </button>
      <button aria-label="Download the result as CSV" @click=${() => workspace.run(save())}>
        ${icon("download")}CSV
      </button>`;
  }

  #renderOutcome(): unknown {
    const { workspace } = this;
    const { outcome } = this.#session;
    switch (outcome?.state) {
      case undefined:
        return this.#text === ""
          ? emptyNotice("Ask anything", "Write a query in SQLite's SQL, or start from an example.")
          : emptyNotice("This query has not run yet", "Press Run, or Ctrl+Enter.");
      case "running":
        return busyNotice("Running the query");
      case "cancelled":
        return emptyNotice("The query was cancelled", "A WHERE on name, step or time reads less.");
      case "failed":
        return failureNotice("The query failed", outcome.error);
      case "done":
        return dataTable({
          workspace,
          key: TABLE_KEY,
          source: sourceOf(outcome.result),
          leads: (row) => spanOf(outcome.result, row) !== null,
          onActivate: (row) => reveal(workspace, spanOf(outcome.result, row)!),
        });
    }
  }
}

define("tracelane-query-page", QueryPage);

export function render({ theme }: ViewerContext, workspace: Workspace | null): TemplateResult {
  return html`<tracelane-query-page
    .workspace=${workspace}
    .theme=${theme}
  ></tracelane-query-page>`;
}
