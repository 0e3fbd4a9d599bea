import type { Trace } from "../../engine/api.js";
import type { EventSummary } from "../../engine/types.js";
import { Observable } from "./observable.js";

const PAGE_SIZE = 100;
const DENSITY_BINS = 600;

/** A search over event names, and the user's place among its hits. */
export class Search extends Observable {
  text = "";
  /** `null` until the engine has answered. */
  total: number | null = null;
  /** Which hit is selected, or -1 before the first step. */
  index = -1;
  density: readonly number[] = [];

  readonly #trace: Trace;
  #page: { offset: number; hits: EventSummary[] } = { offset: 0, hits: [] };
  #counted: Promise<void> = Promise.resolve();

  constructor(trace: Trace) {
    super();
    this.#trace = trace;
  }

  find(text: string): Promise<void> {
    this.text = text;
    this.total = null;
    this.index = -1;
    this.density = [];
    this.notify();
    // One search at a time, so that fast typing does not queue a scan for each letter.
    const count = (): Promise<void> => this.#count(text);
    this.#counted = this.#counted.then(count, count);
    return this.#counted;
  }

  /** The next or previous hit, wrapping around. */
  async step(direction: 1 | -1): Promise<EventSummary | undefined> {
    await this.#counted;
    const { text, total } = this;
    if (!total) return undefined;
    const index =
      this.index < 0 && direction < 0 ? total - 1 : (this.index + direction + total) % total;
    this.index = index;
    this.notify();
    const offset = index - (index % PAGE_SIZE);
    if (offset !== this.#page.offset) {
      const { hits } = await this.#trace.search(text, { offset, limit: PAGE_SIZE });
      if (text !== this.text || index !== this.index) return undefined;
      this.#page = { offset, hits };
    }
    return this.#page.hits[index - offset];
  }

  async #count(text: string): Promise<void> {
    if (text === "" || text !== this.text) return;
    const { total, hits, density } = await this.#trace.search(text, {
      limit: PAGE_SIZE,
      densityBins: DENSITY_BINS,
    });
    if (text !== this.text) return;
    this.total = total;
    this.density = density;
    this.#page = { offset: 0, hits };
    this.notify();
  }
}
