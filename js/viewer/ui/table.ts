import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
} from "@tanstack/virtual-core";
import { css, html, nothing, type PropertyValues, type TemplateResult } from "lit";
import { property, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { clamp } from "../state/viewport.js";
import { Component, define, valueOf } from "./component.js";
import { abbreviate, formatCount, formatNumber, UNKNOWN } from "./format.js";
import { icon } from "./icons.js";

export type Cell = string | number | boolean | null;

export interface Column {
  label: string;
  numeric?: boolean;
  format?: (value: number) => string;
  /** Draws each value's share of the largest behind it. */
  bar?: boolean;
  /** Holds the row's name, and so its link. */
  primary?: boolean;
}

export interface TableData {
  label: string;
  columns: readonly Column[];
  rows: readonly (readonly Cell[])[];
}

const ROW_HEIGHT = 28;
const CHARACTER_WIDTH = 7.2;
const ROWS_MEASURED = 60;

const styles = css`
  tracelane-table {
    display: flex;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
    font-size: 12px;
    & .table-bar {
      flex: none;
      padding: 6px 10px;
      & .searchbox {
        flex: 0 1 260px;
      }
    }
    & .table-scroller {
      flex: 1 1 auto;
      min-height: 0;
      overflow: auto;
      overflow-anchor: none;
    }
    & table {
      width: 100%;
      border-spacing: 0;
      table-layout: fixed;
    }
    & th {
      position: sticky;
      top: 0;
      z-index: 1;
      height: 28px;
      padding: 0;
      border-block: 1px solid var(--border);
      background: var(--surface);
      & button {
        justify-content: start;
        gap: 2px;
        width: 100%;
        padding: 4px 10px;
        border: 0;
        border-radius: 0;
        background: none;
        color: var(--muted);
        font-weight: 600;
        line-height: 1.25;
        text-align: inherit;
        white-space: normal;
      }
      &.numeric button {
        justify-content: end;
      }
      &:not([aria-sort="none"]) button,
      & button:hover {
        color: var(--text);
      }
      & .icon {
        width: 12px;
      }
    }
    & th,
    & td {
      text-align: left;
    }
    & :is(th, td):first-child {
      position: sticky;
      left: 0;
    }
    & th:first-child {
      z-index: 2;
    }
    & td:first-child {
      background: var(--background);
    }
    & .numeric {
      font-variant-numeric: tabular-nums;
      text-align: right;
    }
    & td {
      height: ${ROW_HEIGHT}px;
      padding: 0 10px;
      border-bottom: 1px solid var(--grid);
      overflow: hidden;
      text-overflow: ellipsis;
      white-space: nowrap;
    }
    & td.bar {
      background: linear-gradient(var(--tint) 0 0) right / var(--share) 18px no-repeat;
    }
    & tr.gap td {
      border: 0;
    }
    & tr.leads {
      cursor: pointer;
      &:hover td {
        background-color: var(--surface);
      }
    }
  }
`;

function show(cell: Cell | undefined, column: Column): string {
  if (typeof cell === "number") return (column.format ?? formatNumber)(cell);
  if (typeof cell === "boolean") return cell ? "Yes" : "No";
  return abbreviate(cell ?? UNKNOWN, 1000);
}

function neededWidth({ rows }: TableData, column: Column, index: number): number {
  const longestWord = Math.max(...column.label.split(" ").map((word) => word.length));
  const lengths = rows.slice(0, ROWS_MEASURED).map((row) => show(row[index], column).length);
  const characters = Math.max(
    longestWord + 2,
    column.label.length / 2 + 4,
    column.bar ? 12 : 0,
    ...lengths,
  );
  return characters * CHARACTER_WIDTH + 22;
}

/** A table that sorts and filters, and has elements only for the rows on screen. */
export class Table extends Component {
  static override sheets = [styles];
  @property({ attribute: false }) data!: TableData;
  /** Makes rows links. It is given a row's index in `data.rows`. */
  @property({ attribute: false }) onActivate: ((row: number) => void) | undefined;
  @property({ attribute: false }) onDownload: (() => void) | undefined;
  @state() private filter = "";
  @state() private sort: { column: number; descending: boolean } | null = null;

  #order: number[] = [];
  #widths: number[] = [];
  /** The column that takes any spare width. */
  #stretched = 0;
  #peaks: number[] = [];
  #searchable: string[] | undefined;
  #unmount: (() => void) | undefined;
  readonly #virtualizer = new Virtualizer<HTMLElement, HTMLElement>({
    count: 0,
    overscan: 8,
    initialRect: { width: 0, height: 600 },
    estimateSize: () => ROW_HEIGHT,
    getScrollElement: () => this.querySelector(".table-scroller"),
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => this.requestUpdate(),
  });

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#unmount?.();
    this.#unmount = undefined;
  }

  protected override willUpdate(changes: PropertyValues): void {
    const { columns, rows } = this.data;
    if (changes.has("data")) {
      this.#searchable = undefined;
      const needed = columns.map((column, i) => neededWidth(this.data, column, i));
      this.#widths = needed.map((width, i) => clamp(width, 60, columns[i]?.primary ? 340 : 260));
      const shortfalls = needed.map((width, i) => width - (this.#widths[i] ?? 0));
      this.#stretched =
        Math.max(...shortfalls) > 0 ? shortfalls.indexOf(Math.max(...shortfalls)) : 0;
      this.#peaks = columns.map(({ bar }, i) =>
        bar ? rows.reduce((peak, row) => Math.max(peak, Math.abs(Number(row[i]))), 0) : 0,
      );
    }
    if (changes.has("data") || changes.has("filter") || changes.has("sort")) {
      this.#order = this.#sorted(this.#filtered());
      this.#virtualizer.setOptions({ ...this.#virtualizer.options, count: this.#order.length });
      this.querySelector(".table-scroller")?.scrollTo({ top: 0 });
    }
  }

  protected override updated(): void {
    this.#unmount ??= this.#virtualizer._didMount();
    this.#virtualizer._willUpdate();
  }

  protected override render(): TemplateResult {
    const { label, columns, rows } = this.data;
    const items = this.#virtualizer.getVirtualItems();
    const gap = (height: number): unknown =>
      height > 0
        ? html`<tr class="gap" aria-hidden="true">
            <td colspan=${columns.length} .style=${`height:${height}px`}></td>
          </tr>`
        : nothing;
    const count = formatCount(rows.length, "row");
    return html`<div class="table-bar row">
        <label class="searchbox">
          ${icon("filter")}
          <input
            type="search"
            placeholder="Filter rows"
            aria-label="Filter ${label}"
            @input=${(event: Event) => (this.filter = valueOf(event))}
          />
        </label>
        <span class="muted grow" role="status"
          >${this.filter === "" ? count : `${formatNumber(this.#order.length)} of ${count}`}</span
        >
        ${this.onDownload ? html`<button aria-label="Download ${label} as CSV" @click=${this.onDownload}>${icon("download")}CSV</button>` : nothing}
      </div>
      <div class="table-scroller">
        <table
          aria-label=${label}
          aria-rowcount=${this.#order.length + 1}
          .style=${`min-width:${this.#widths.reduce((a, b) => a + b, 0)}px`}
        >
          <thead>
            <tr>
              ${columns.map((column, i) => this.#renderHeading(column, i))}
            </tr>
          </thead>
          <tbody>
            ${gap(items[0]?.start ?? 0)}
            ${repeat(
              items,
              ({ index }) => index,
              ({ index }) => this.#renderRow(index),
            )}
            ${gap(this.#virtualizer.getTotalSize() - (items.at(-1)?.end ?? 0))}
          </tbody>
        </table>
      </div>`;
  }

  #filtered(): number[] {
    const all = this.data.rows.map((_, i) => i);
    if (this.filter === "") return all;
    const texts = (this.#searchable ??= this.data.rows.map((row) =>
      row
        .filter((cell) => typeof cell === "string")
        .join("\n")
        .toLowerCase(),
    ));
    const needle = this.filter.toLowerCase();
    return all.filter((i) => texts[i]?.includes(needle));
  }

  #sorted(order: number[]): number[] {
    if (!this.sort) return order;
    const { column, descending } = this.sort;
    const keys = this.data.rows.map(({ [column]: cell = null }) =>
      typeof cell === "string" ? cell.toLowerCase() : cell,
    );
    return order.sort((i, j) => {
      const [a = null, b = null] = [keys[i], keys[j]];
      // What is unknown goes last, whichever way the rest runs.
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      return a === b ? 0 : a < b === descending ? 1 : -1;
    });
  }

  #renderHeading(column: Column, index: number): TemplateResult {
    const descending = this.sort?.column === index ? this.sort.descending : null;
    const sortBy = (): void =>
      void (this.sort = {
        column: index,
        descending: descending === null ? !!column.numeric : !descending,
      });
    return html`<th
      scope="col"
      class=${column.numeric ? "numeric" : ""}
      .style=${index === this.#stretched ? "" : `width:${this.#widths[index] ?? 0}px`}
      aria-sort=${descending === null ? "none" : descending ? "descending" : "ascending"}
    >
      <button @click=${sortBy}>
        ${column.label}${descending === null ? nothing : icon(descending ? "down" : "up")}
      </button>
    </th>`;
  }

  #renderRow(position: number): TemplateResult {
    const index = this.#order[position] ?? 0;
    const row = this.data.rows[index] ?? [];
    const cells = this.data.columns.map((column, i) => {
      const text = show(row[i], column);
      const share = column.bar
        ? `--share:${(100 * Math.abs(Number(row[i]))) / (this.#peaks[i] || 1)}%`
        : "";
      return html`<td
        class="${column.numeric ? "numeric" : ""} ${column.bar ? "bar" : ""}"
        title=${column.numeric ? nothing : text}
        .style=${share}
      >
        ${column.primary && this.onActivate ? html`<button class="link">${text || UNKNOWN}</button>` : text}
      </td>`;
    });
    return html`<tr
      class=${this.onActivate ? "leads" : ""}
      aria-rowindex=${position + 2}
      @click=${() => this.onActivate?.(index)}
    >
      ${cells}
    </tr>`;
  }
}

define("tracelane-table", Table);
