import type { Alignment, EventLinks, Step } from "../../engine/analysis-types.js";
import type { Trace } from "../../engine/api.js";
import type { TimeRange } from "../../engine/types.js";
import { messageOf } from "../../engine/errors.js";
import { errorCode } from "./errors.js";
import { Observable } from "./observable.js";
import type { Page, Selection } from "./public-types.js";
import { Search } from "./search.js";
import { groupByHost } from "./steps.js";
import { TrackList } from "./track-list.js";
import { rangeOf, Viewport } from "./viewport.js";

/** From this size on, deriving steps would hold up the timeline for seconds, so it waits to be asked for. */
export const HUGE_TRACE_EVENTS = 20_000_000;
const ACTIVITY_BINS = 600;

export type DragMode = "select" | "pan" | "zoom" | "measure";
export type DrawerTab = "details" | "statistics" | "flame" | "durations";

/** `stay` leaves the view alone, `follow` pans if it must, `focus` also zooms until the event can be read. */
export type Approach = "stay" | "follow" | "focus";

export interface Mark extends TimeRange {
  /** A mark that is not kept gives way to the next one. */
  kept: boolean;
}

/** One open trace, and all that the user has done with it. */
export class Workspace extends Observable {
  readonly viewport = new Viewport();
  readonly tracks = new TrackList();
  readonly search: Search;

  page: Page = "timeline";
  tool: string | null = null;
  toolHost: number | null = null;
  dragMode: DragMode = "select";
  drawerTab: DrawerTab = "details";
  drawerOpen = true;
  /** The name whose durations the drawer shows. */
  inspectedName: string | null = null;
  selection: Selection | null = null;
  links: EventLinks | null = null;
  marks: readonly Mark[] = [];
  activity: readonly number[] = [];
  /** Each host's steps, in time order. */
  steps: ReadonlyMap<number, Step[]> = new Map();
  derivation: "waiting" | "running" | "done" | "failed" = "waiting";
  /** Counts the changes that make fetched data stale. */
  revision = 0;
  /** The last thing that went wrong, until it is dismissed. */
  problem: string | null = null;

  #derived: Promise<void> | undefined;
  #selectionTicket = 0;
  #activityAsked = false;

  constructor(
    readonly trace: Trace,
    readonly title: string,
  ) {
    super();
    this.search = new Search(trace);
    this.tracks.replace(trace.info, trace.info.tracks);
    this.viewport.setBounds({ startMs: 0, endMs: trace.info.durationMs });
    for (const part of [this.tracks, this.search]) part.subscribe(() => this.notify());
  }

  get selectedRange(): TimeRange | null {
    if (this.selection?.kind === "event") return rangeOf(this.selection.event);
    return this.selection && { startMs: this.selection.startMs, endMs: this.selection.endMs };
  }

  set(
    changes: Partial<
      Pick<
        Workspace,
        | "page"
        | "tool"
        | "toolHost"
        | "dragMode"
        | "drawerTab"
        | "drawerOpen"
        | "inspectedName"
        | "marks"
        | "problem"
      >
    >,
  ): void {
    Object.assign(this, changes);
    this.notify();
  }

  /** Lets work run in the background, and shows its failure rather than losing it. */
  run(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      if (errorCode(error) !== "closed") this.set({ problem: messageOf(error) });
    });
  }

  /** Asks for what the first view did not wait for. */
  afterFirstDraw(): void {
    if (this.#activityAsked) return;
    this.#activityAsked = true;
    this.run(this.#loadActivity());
    if (this.trace.info.events < HUGE_TRACE_EVENTS) void this.derive();
  }

  /** Adds steps and derived tracks, once. It never rejects: the timeline works without them. */
  derive(): Promise<void> {
    this.#derived ??= this.#loadDerived();
    return this.#derived;
  }

  async selectEvent(id: number, approach: Approach = "stay"): Promise<void> {
    const ticket = ++this.#selectionTicket;
    const event = await this.trace.event(id);
    if (!this.tracks.get(event.track)) await this.derive();
    if (ticket !== this.#selectionTicket) return;
    this.inspectedName = event.name;
    this.#select({ kind: "event", event }, "details");
    this.tracks.expose(event.track, event.row);
    const share = event.durationMs / this.viewport.spanMs;
    if (approach === "focus" && event.durationMs > 0 && (share < 0.02 || share > 1)) {
      this.viewport.fit({
        startMs: event.startMs - event.durationMs,
        endMs: event.startMs + 2 * event.durationMs,
      });
    } else if (approach !== "stay") {
      this.viewport.include(rangeOf(event));
    }
    if (this.derivation === "done") await this.#loadLinks();
  }

  selectRange({ startMs, endMs }: TimeRange, tracks?: readonly number[]): void {
    this.#selectionTicket++;
    this.inspectedName = null;
    const tab = this.drawerTab === "flame" ? "flame" : "statistics";
    this.#select({ kind: "range", startMs, endMs, ...(tracks && { tracks }) }, tab);
  }

  clearSelection(): void {
    this.#selectionTicket++;
    this.inspectedName = null;
    this.#select(null, "details");
  }

  /** Goes to an event on the timeline, from any page. */
  revealEvent(id: number): void {
    this.set({ page: "timeline" });
    this.run(this.selectEvent(id, "focus"));
  }

  revealRange(range: TimeRange, host: number | null): void {
    this.page = "timeline";
    this.viewport.fit(range);
    if (host !== null) this.tracks.exposeHost(host);
    this.selectRange(range, this.tracksOfHost(host));
  }

  /** A host's own tracks, or `undefined` where that means all of them. */
  tracksOfHost(host: number | null): number[] | undefined {
    const { hosts, tracks } = this.trace.info;
    if (host === null || hosts.length === 1) return undefined;
    return tracks.filter((track) => track.host === host).map((track) => track.id);
  }

  /** Goes to the slowest event of a name, for a row that names no event of its own. */
  async revealName(name: string): Promise<void> {
    const event =
      (await this.trace.distribution(name)).slowest[0] ??
      (await this.trace.search(name, { limit: 1 })).hits[0];
    if (event) this.revealEvent(event.id);
    else this.set({ problem: `No event on the timeline is named “${name}”.` });
  }

  async stepSearch(direction: 1 | -1): Promise<void> {
    const hit = await this.search.step(direction);
    if (hit) await this.selectEvent(hit.id, "focus");
  }

  addMark(range: TimeRange, kept: boolean): void {
    const others = this.marks.filter(
      (mark) => mark.kept && (mark.startMs !== range.startMs || mark.endMs !== range.endMs),
    );
    this.set({ marks: [...others, { ...range, kept }] });
  }

  /** Moves hosts, and refreshes all that depends on where they are. */
  async align(alignment: Alignment): Promise<void> {
    await this.trace.align(alignment);
    this.revision++;
    this.marks = [];
    this.viewport.setBounds({ startMs: 0, endMs: this.trace.info.durationMs });
    this.clearSelection();
    this.#derived = this.#loadDerived();
    await Promise.all([this.#derived, this.#loadActivity(), this.search.find(this.search.text)]);
  }

  #select(selection: Selection | null, tab: DrawerTab): void {
    this.selection = selection;
    this.links = null;
    // Someone who walks through a name's slowest instances wants its histogram to stay.
    if (this.drawerTab !== "durations" || selection?.kind !== "event") this.drawerTab = tab;
    this.notify();
  }

  async #loadActivity(): Promise<void> {
    this.activity = await this.trace.activity(ACTIVITY_BINS);
    this.notify();
  }

  async #loadLinks(): Promise<void> {
    const { selection } = this;
    if (selection?.kind !== "event") return;
    const links = await this.trace.links(selection.event.id);
    if (selection !== this.selection) return;
    this.links = links;
    this.notify();
  }

  async #loadDerived(): Promise<void> {
    this.derivation = "running";
    this.notify();
    try {
      const steps = groupByHost(await this.trace.steps());
      const tracks = await this.trace.tracks();
      this.steps = steps;
      this.derivation = "done";
      this.tracks.replace(this.trace.info, tracks);
      this.run(this.#loadLinks());
    } catch (error) {
      this.derivation = "failed";
      if (errorCode(error) === "closed") return;
      this.set({ problem: `Steps, flows and derived tracks are missing. ${messageOf(error)}` });
    }
  }
}
