import type { Trace } from "../../engine/api.js";
import type { EventSummary, Track } from "../../engine/types.js";
import { Observable } from "./observable.js";
import type { TrackList } from "./track-list.js";

const PAGE_SIZE = 100;
const DENSITY_BINS = 600;

const idsOf = (tracks: readonly Track[]): number[] => tracks.map(({ id }) => id);

/** A search over the names of the events that the timeline draws, and the user's place among its hits. */
export class Search extends Observable {
  /** As it was typed. */
  text = "";
  /** `null` until the engine has answered. */
  total: number | null = null;
  /** How many of the hits are on derived tracks. */
  derivedTotal = 0;
  /** Which hit is selected, or -1 before the first step. */
  index = -1;
  density: readonly number[] = [];

  readonly #trace: Trace;
  readonly #tracks: TrackList;
  #page: { offset: number; hits: EventSummary[] } = { offset: 0, hits: [] };
  #counted: Promise<void> = Promise.resolve();
  #searching = new AbortController();

  constructor(trace: Trace, tracks: TrackList) {
    super();
    this.#trace = trace;
    this.#tracks = tracks;
  }

  /** What is looked for. */
  get query(): string {
    return this.text.trim();
  }

  /** Starts over, at a hit if the index of one is given. */
  find(text: string, index = -1): Promise<void> {
    this.#searching.abort();
    this.#searching = new AbortController();
    this.text = text;
    this.total = null;
    this.index = index;
    this.density = [];
    this.notify();
    this.#counted = this.#count(this.#searching.signal);
    return this.#counted;
  }

  /** The next or previous hit, wrapping around. */
  async step(direction: 1 | -1): Promise<EventSummary | undefined> {
    // The search starts over when derived tracks arrive, and the step is then for the new one.
    for (let awaited; awaited !== this.#counted;) {
      awaited = this.#counted;
      await awaited.catch(() => {});
    }
    const { signal } = this.#searching;
    const { total } = this;
    if (!total) return undefined;
    const index =
      this.index < 0 && direction < 0 ? total - 1 : (this.index + direction + total) % total;
    this.index = index;
    this.notify();
    const offset = index - (index % PAGE_SIZE);
    if (offset !== this.#page.offset) {
      const options = { tracks: idsOf(this.#tracks.drawn), offset, limit: PAGE_SIZE, signal };
      const { hits } = await this.#trace.search(this.query, options);
      if (signal.aborted || index !== this.index) return undefined;
      this.#page = { offset, hits };
    }
    return this.#page.hits[index - offset];
  }

  async #count(signal: AbortSignal): Promise<void> {
    if (this.query === "") return;
    const { drawn } = this.#tracks;
    const [all, derived] = await Promise.all([
      this.#trace.search(this.query, {
        tracks: idsOf(drawn),
        limit: PAGE_SIZE,
        densityBins: DENSITY_BINS,
        signal,
      }),
      this.#trace.search(this.query, {
        tracks: idsOf(drawn.filter((track) => track.derived)),
        limit: 0,
        signal,
      }),
    ]);
    if (signal.aborted) return;
    this.total = all.total;
    this.derivedTotal = derived.total;
    this.density = all.density;
    if (this.index >= all.total) this.index = -1;
    this.#page = { offset: 0, hits: all.hits };
    this.notify();
  }
}
