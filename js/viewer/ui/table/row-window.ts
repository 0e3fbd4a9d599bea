import { PAGE_ROWS, type Row, type RowOrder, type TableSource } from "./source.js";

/** The rows of a source around those on screen. Until those of a new order have come, the old are shown. */
export class RowWindow {
  totalRows: number;
  failure: unknown;

  readonly #source: TableSource;
  readonly #onChange: () => void;
  #order: RowOrder | undefined;
  #offset = 0;
  #rows: readonly Row[];
  #request: { order: RowOrder; abort: AbortController } | undefined;

  constructor(source: TableSource, onChange: () => void) {
    this.#source = source;
    this.#onChange = onChange;
    this.#rows = source.firstRows;
    this.totalRows = source.totalRows;
  }

  get isBusy(): boolean {
    return this.#request !== undefined;
  }

  at(index: number): Row | undefined {
    return this.#rows[index - this.#offset];
  }

  /** Asks for the rows from `first` up to `end`, unless they are here. Only one request is ever under way. */
  need(order: RowOrder, first: number, end: number): void {
    const isOwnOrder = order.filter === "" && order.sort === undefined;
    if (isOwnOrder && this.#rows === this.#source.firstRows) this.#order = order;
    if (this.#request && this.#request.order !== order) this.cancel();
    if (this.#request) return;
    const covers =
      first >= this.#offset && Math.min(end, this.totalRows) <= this.#offset + this.#rows.length;
    if (order === this.#order && (covers || this.failure)) return;
    const offset = Math.max(0, first - PAGE_ROWS / 4);
    void this.#fetch(order, offset, Math.max(PAGE_ROWS, end - offset));
  }

  cancel(): void {
    this.#request?.abort.abort();
    this.#request = undefined;
  }

  retry(): void {
    this.#order = undefined;
    this.#onChange();
  }

  async #fetch(order: RowOrder, offset: number, limit: number): Promise<void> {
    const abort = new AbortController();
    this.#request = { order, abort };
    let page = { rows: [] as readonly Row[], totalRows: 0 };
    let failure: unknown;
    try {
      page = await this.#source.page(order, offset, limit, abort.signal);
    } catch (error) {
      failure = error;
    }
    if (abort.signal.aborted) return;
    this.#request = undefined;
    this.#order = order;
    this.#offset = offset;
    this.#rows = page.rows;
    this.totalRows = page.totalRows;
    this.failure = failure;
    this.#onChange();
  }
}
