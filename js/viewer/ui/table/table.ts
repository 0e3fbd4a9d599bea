import { html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { messageOf } from "../../../engine/errors.js";
import type { ChoiceKey } from "../../state/choices.js";
import type { Observable } from "../../state/observable.js";
import type { Workspace } from "../../state/workspace.js";
import { Component, define, valueOf } from "../component.js";
import { abbreviate, formatCount, formatNumber, UNKNOWN } from "../format.js";
import { icon } from "../icons.js";
import { isNumeric } from "../units.js";
import { cellText, type ColumnWidths, measureColumns } from "./cells.js";
import { RowWindow } from "./row-window.js";
import type { Column, Row, RowOrder, TableSource } from "./source.js";
import { ROW_HEIGHT, tableStyles } from "./table-styles.js";

/** Browsers cap an element's height. A taller table scrolls by more than a pixel per pixel. */
const MAX_SCROLL_PIXELS = 8_000_000;
const ROWS_BEYOND_SCREEN = 8;
const MAX_TITLE_LENGTH = 2000;
const CONTROL_PIXELS = 84;

export interface TableSetup {
  workspace: Workspace;
  /** Where the workspace keeps the table's order, filter and scroll position. */
  key: ChoiceKey;
  source: TableSource;
  /** Makes rows links. */
  onActivate?: (row: Row) => void;
  /** Whether a row is one. All are by default. */
  leads?: (row: Row) => boolean;
  /** Buttons at the end of a row. */
  controls?: readonly ((row: Row) => unknown)[];
}

/** A table that sorts and filters through its source, and has elements only for the rows on screen. */
class Table extends Component {
  static override sheets = [tableStyles];
  @property({ attribute: false }) setup!: TableSetup;

  #source: TableSource | undefined;
  #window!: RowWindow;
  #order: RowOrder = { filter: "", descending: false };
  #columns: readonly Column[] = [];
  #widths: ColumnWidths = { pixels: [], stretched: 0 };
  /** The largest size seen in each column that has bars. */
  readonly #peaks = new Map<string, number>();

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#window?.cancel();
  }

  protected override observed(): readonly Observable[] {
    return [this.setup.workspace.choices, this.setup.workspace.names];
  }

  protected override willUpdate(changes: PropertyValues): void {
    const { source } = this.setup;
    if (changes.has("setup") && source !== this.#source) {
      this.#source = source;
      this.#window?.cancel();
      this.#window = new RowWindow(source, () => this.requestUpdate());
      this.#peaks.clear();
      this.#columns = [];
    }
    const columns = source.columns.filter(
      ({ detail }) => !detail || this.#choice("columns") !== "",
    );
    if (columns.length !== this.#columns.length) {
      this.#columns = columns;
      this.#widths = measureColumns(columns, source);
    }
    this.#readOrder();
    const { first, end } = this.#rowsOnScreen();
    this.#window.need(this.#order, first, end);
  }

  protected override firstUpdated(): void {
    this.querySelector(".table-scroller")?.scrollTo({ top: this.#scrollTop });
  }

  protected override render(): TemplateResult {
    const { totalRows, isBusy, failure } = this.#window;
    const { first, end, pixelsAbove, pixelsBelow } = this.#rowsOnScreen();
    const indexes = Array.from({ length: end - first }, (_, i) => first + i);
    this.#notePeaks(
      indexes.map((index) => this.#window.at(index)).filter((row) => row !== undefined),
    );
    const { controls = [] } = this.setup;
    const minWidth = this.#widths.pixels.reduce(
      (sum, width) => sum + width,
      controls.length * CONTROL_PIXELS,
    );
    return html`${this.#renderBar()}
      <div class="table-scroller" @scroll=${(event: Event) => this.#scrolled(event)}>
        <table
          aria-label=${this.setup.source.label}
          aria-rowcount=${totalRows + 1}
          aria-busy=${isBusy}
          .style=${`min-width:${minWidth}px`}
        >
          <thead>
            <tr>
              ${this.#columns.map((column, i) => this.#renderHeading(column, i))}
              ${controls.length > 0 ? html`<td class="control" .style=${`width:${controls.length * CONTROL_PIXELS}px`}></td>` : nothing}
            </tr>
          </thead>
          <tbody>
            ${this.#renderGap(pixelsAbove)}
            ${repeat(
              indexes,
              (index) => index,
              (index) => this.#renderRow(index),
            )}
            ${this.#renderGap(pixelsBelow)}
          </tbody>
        </table>
        ${failure ? html`<p class="table-problem row" role="alert"><span class="danger prose">${messageOf(failure)}</span><button @click=${() => this.#window.retry()}>Try again</button></p>` : nothing}
      </div>`;
  }

  #choice(name: "filter" | "sort" | "columns"): string {
    return this.setup.workspace.choices.get(`${this.setup.key}.${name}`);
  }

  #choose(name: "filter" | "sort" | "columns", value: string): void {
    const { workspace, key } = this.setup;
    if (name !== "columns") {
      workspace.choices.scrollTops.delete(key);
      this.querySelector(".table-scroller")?.scrollTo({ top: 0 });
    }
    workspace.choices.set(`${key}.${name}`, value);
  }

  /** A sort is kept as its column's id, with a minus before it if it descends. */
  #readOrder(): void {
    const filter = this.#choice("filter").trim();
    const descending = this.#choice("sort").startsWith("-");
    const id = this.#choice("sort").slice(descending ? 1 : 0);
    const sort = this.setup.source.columns.find((column) => column.id === id)?.id;
    const known = this.#order;
    if (filter === known.filter && sort === known.sort && descending === known.descending) return;
    this.#order = { filter, sort, descending };
  }

  get #scrollTop(): number {
    return this.setup.workspace.choices.scrollTops.get(this.setup.key) ?? 0;
  }

  #scrolled(event: Event): void {
    const { workspace, key } = this.setup;
    workspace.choices.scrollTops.set(key, (event.target as HTMLElement).scrollTop);
    this.requestUpdate();
  }

  /** No table is taller than the window, so its height stands in for the table's. */
  #rowsOnScreen(): { first: number; end: number; pixelsAbove: number; pixelsBelow: number } {
    const { totalRows } = this.#window;
    const shown = Math.min(totalRows, Math.ceil(innerHeight / ROW_HEIGHT) + 2 * ROWS_BEYOND_SCREEN);
    const hidden = totalRows - shown;
    const hiddenRowHeight = Math.min(ROW_HEIGHT, MAX_SCROLL_PIXELS / Math.max(1, hidden));
    const scrolledPast = Math.max(0, this.#scrollTop - ROWS_BEYOND_SCREEN * ROW_HEIGHT);
    const first = Math.min(hidden, Math.floor(scrolledPast / hiddenRowHeight));
    return {
      first,
      end: first + shown,
      pixelsAbove: first * hiddenRowHeight,
      pixelsBelow: (hidden - first) * hiddenRowHeight,
    };
  }

  #notePeaks(rows: readonly Row[]): void {
    for (const { id } of this.#columns.filter(({ bar }) => bar)) {
      const known = this.#peaks.get(id);
      const seen = known === undefined ? [...this.setup.source.firstRows, ...rows] : rows;
      this.#peaks.set(id, Math.max(known ?? 0, ...seen.map((row) => Math.abs(Number(row[id])))));
    }
  }

  #renderBar(): TemplateResult {
    const { workspace, source } = this.setup;
    const { label, download } = source;
    const all = formatCount(source.totalRows, "row");
    const showsAll = this.#choice("columns") !== "";
    const allColumns = html`<label class="row"
      ><input
        type="checkbox"
        .checked=${showsAll}
        @change=${() => this.#choose("columns", showsAll ? "" : "all")}
      />All columns</label
    >`;
    return html`<div class="table-bar row">
      <label class="searchbox">
        ${icon("filter")}
        <input
          type="search"
          placeholder="Filter rows"
          aria-label="Filter ${label}"
          .value=${live(this.#choice("filter"))}
          @input=${(event: Event) => this.#choose("filter", valueOf(event))}
        />
      </label>
      <span class="muted grow clip" role="status"
        >${this.#order.filter === "" ? all : `${formatNumber(this.#window.totalRows)} of ${all}`}</span
      >
      ${source.columns.some(({ detail }) => detail) ? allColumns : nothing}
      ${download ? html`<button aria-label="Download ${label} as CSV" @click=${() => workspace.run(download(this.#order, this.#columns))}>${icon("download")}CSV</button>` : nothing}
    </div>`;
  }

  #renderHeading({ id, label, unit }: Column, index: number): TemplateResult {
    const isSorted = this.#order.sort === id;
    const { descending } = this.#order;
    const descendsNext = isSorted ? !descending : isNumeric(unit) && unit !== "id";
    const direction = descending ? "descending" : "ascending";
    return html`<th
      scope="col"
      class=${isNumeric(unit) ? "numeric" : ""}
      .style=${index === this.#widths.stretched ? "" : `width:${this.#widths.pixels[index] ?? 0}px`}
      aria-sort=${isSorted ? direction : "none"}
    >
      <button @click=${() => this.#choose("sort", descendsNext ? `-${id}` : id)}>
        ${label}${isSorted ? icon(descending ? "down" : "up") : nothing}
      </button>
    </th>`;
  }

  #renderGap(pixels: number): unknown {
    if (pixels <= 0) return nothing;
    return html`<tr class="gap" aria-hidden="true">
      <td colspan=${this.#columns.length} .style=${`height:${pixels}px`}></td>
    </tr>`;
  }

  #renderRow(index: number): unknown {
    const row = this.#window.at(index);
    if (!row) return this.#renderGap(ROW_HEIGHT);
    const { onActivate, controls = [], leads = () => true } = this.setup;
    const isLink = onActivate !== undefined && leads(row);
    return html`<tr
      class=${isLink ? "leads" : ""}
      aria-rowindex=${index + 2}
      @click=${isLink ? () => onActivate(row) : nothing}
    >
      ${this.#columns.map((column, i) => this.#renderCell(row, column, isLink && i === 0))}
      ${controls.length > 0 ? html`<td class="control">${controls.map((control) => control(row))}</td>` : nothing}
    </tr>`;
  }

  #renderCell(row: Row, column: Column, isLink: boolean): TemplateResult {
    const { names } = this.setup.workspace;
    const cell = row[column.id];
    const text = cellText(typeof cell === "string" ? names.short(cell) : cell, column);
    const share = Math.abs(Number(cell)) / (this.#peaks.get(column.id) || 1);
    return html`<td
      class="${isNumeric(column.unit) ? "numeric" : ""} ${column.bar ? "bar" : ""}"
      title=${typeof cell === "string" ? abbreviate(names.full(cell), MAX_TITLE_LENGTH) : nothing}
      .style=${column.bar ? `--share:${100 * share}%` : ""}
    >
      ${isLink ? html`<button class="link">${text || UNKNOWN}</button>` : text}
    </td>`;
  }
}

define("tracelane-table", Table);

export function dataTable(setup: TableSetup): unknown {
  return keyed(setup.key, html`<tracelane-table .setup=${setup}></tracelane-table>`);
}
