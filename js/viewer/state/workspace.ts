import type { EventLinks, Step } from "../../engine/analysis-types.js";
import type { Trace } from "../../engine/api.js";
import { messageOf } from "../../engine/errors.js";
import { FORMATS } from "../../engine/formats.js";
import type { EventOwner, HardwareChoice } from "../../engine/owner-types.js";
import type { EventDetails, TimeRange } from "../../engine/types.js";
import { Choices } from "./choices.js";
import { Clocks } from "./clocks.js";
import { ShownPath, WHOLE_PROFILE } from "./critical-path.js";
import { DisplayNames } from "./display-names.js";
import { isAbandoned } from "./errors.js";
import { Observable } from "./observable.js";
import type { ClockChange, DrawerTab, Mark, Page, Selection } from "./public-types.js";
import { Search } from "./search.js";
import { groupByHost } from "./steps.js";
import { TrackList } from "./track-list.js";
import { rangeOf, Viewport } from "./viewport.js";

/** From this size on, deriving steps would hold up the timeline for seconds, so it waits to be asked for. */
export const HUGE_TRACE_EVENTS = 20_000_000;
const ACTIVITY_BINS = 600;

export type DragMode = "select" | "pan" | "zoom" | "measure";
export type RangeSelection = Extract<Selection, { kind: "range" }>;

/** `stay` leaves the view alone, `follow` pans if it must, `focus` also zooms until the event can be read. */
export type Approach = "stay" | "follow" | "focus";

type Settable =
  | "page"
  | "tool"
  | "toolHost"
  | "dragMode"
  | "drawerTab"
  | "drawerOpen"
  | "inspectedName"
  | "marks"
  | "problem";

/** One open trace, and all that the user has done with it. */
export class Workspace extends Observable {
  readonly viewport = new Viewport();
  readonly tracks = new TrackList();
  readonly choices = new Choices();
  readonly search: Search;
  readonly names: DisplayNames;
  readonly clocks: Clocks;
  readonly shownPath: ShownPath;

  /** It holds only the first hosts of a run that is still loading, so it gives no verdicts. */
  readonly isPreview: boolean;
  /** A snapshot or a program has little to show on a timeline. */
  readonly firstPage: Page;
  page: Page;
  tool: string | null = null;
  toolHost: number | null = null;
  dragMode: DragMode = "select";
  drawerTab: DrawerTab = "details";
  drawerOpen = true;
  /** The name whose durations the drawer shows. */
  inspectedName: string | null = null;
  selection: Selection | null = null;
  /** The range that the drawer counts. It stays while the user walks through its slowest events. */
  countedRange: RangeSelection | null = null;
  links: EventLinks | null = null;
  owner: EventOwner | null = null;
  /** What the user has said of the devices. */
  hardware: HardwareChoice = {};
  marks: readonly Mark[] = [];
  activity: readonly number[] = [];
  /** Each host's steps, in time order. */
  steps: ReadonlyMap<number, Step[]> = new Map();
  derivation: "waiting" | "running" | "done" | "failed" = "waiting";
  /** Counts the changes that make fetched data stale. */
  revision = 0;
  /** The last thing that went wrong, until it is dismissed or the user moves on. */
  problem: string | null = null;

  #derived: Promise<void> | undefined;
  #selectionTicket = 0;
  #activityAsked = false;
  #requestedQuery: string | null = null;

  constructor(
    readonly trace: Trace,
    readonly title: string,
    { isPreview = false } = {},
  ) {
    super();
    this.isPreview = isPreview;
    const holds = new Set(
      trace.info.hosts.map(({ format }) => FORMATS.find(({ name }) => name === format)?.holds),
    );
    this.page = this.firstPage = holds.has("timeline")
      ? "timeline"
      : holds.has("memory")
        ? "memory"
        : "programs";
    this.search = new Search(trace, this.tracks);
    this.names = new DisplayNames(trace);
    this.clocks = new Clocks(trace);
    this.shownPath = new ShownPath(trace);
    this.choices.subscribe(() => this.#followPath());
    this.tracks.replace(trace.info, trace.info.tracks);
    this.viewport.setBounds({ startMs: 0, endMs: trace.info.durationMs });
    for (const part of [this.tracks, this.search, this.choices, this.names, this.shownPath])
      part.subscribe(() => this.notify());
  }

  get selectedRange(): TimeRange | null {
    if (this.selection?.kind === "event") return rangeOf(this.selection.event);
    return this.selection && { startMs: this.selection.startMs, endMs: this.selection.endMs };
  }

  /** The tabs that the drawer has for what is selected. */
  get drawerTabs(): DrawerTab[] {
    const tabs: DrawerTab[] = [];
    if (this.selection?.kind === "event") tabs.push("details");
    if (this.countedRange) tabs.push("statistics", "flame");
    if (this.inspectedName !== null) tabs.push("durations");
    return tabs;
  }

  set(changes: Partial<Pick<Workspace, Settable>>): void {
    if ("page" in changes || "tool" in changes) this.problem = null;
    Object.assign(this, changes);
    this.notify();
  }

  /** Lets work run in the background, and shows its failure rather than losing it. */
  run(work: Promise<unknown>): void {
    work.catch((error: unknown) => {
      if (!isAbandoned(error)) this.set({ problem: messageOf(error) });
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

  /** After a failure, tries to derive once more. */
  deriveAgain(): Promise<void> {
    this.#derived = undefined;
    this.problem = null;
    return this.derive();
  }

  selectEvent(id: number, approach: Approach = "stay"): Promise<void> {
    return this.#selectEvent(id, approach, null);
  }

  /** Goes to one of the events that the drawer lists, and keeps the range that they come from. */
  selectInstance(id: number): Promise<void> {
    return this.#selectEvent(id, "focus", this.countedRange);
  }

  selectRange({ startMs, endMs }: TimeRange, tracks?: readonly number[]): void {
    this.select(null, { kind: "range", startMs, endMs, ...(tracks && { tracks }) });
  }

  clearSelection(): void {
    this.select(null, null);
  }

  /** Selects an event, a range, or an event within a range. It leaves the view alone. */
  select(event: EventDetails | null, range: RangeSelection | null): void {
    this.#selectionTicket++;
    this.selection = event ? { kind: "event", event } : range;
    if (range !== this.countedRange) this.choices.scrollTops.delete("timeline.statistics");
    this.countedRange = range;
    this.inspectedName = event?.name ?? null;
    this.drawerTab = this.#tabAfterSelecting();
    this.links = this.owner = null;
    this.problem = null;
    this.notify();
    this.run(this.#loadLinks());
  }

  /** Goes to an event on the timeline, from any page. */
  revealEvent(id: number): void {
    this.set({ page: "timeline" });
    this.run(this.selectEvent(id, "focus"));
  }

  revealRange(range: TimeRange, host: number | null): void {
    this.set({ page: "timeline" });
    this.viewport.fit(range);
    if (host !== null) this.tracks.exposeHost(host);
    this.selectRange(range, this.tracksOfHost(host));
  }

  revealInstruction(program: string, instruction: string): void {
    this.choices.replacePage("programs", {
      "programs.program": program,
      "programs.instruction": instruction,
    });
    this.set({ page: "programs" });
  }

  /** Goes to the instruction that an event is a run of. */
  async revealInstructionOf(event: number): Promise<void> {
    const { program, instruction } = await this.trace.owner(event);
    if (program !== null && instruction !== null) this.revealInstruction(program, instruction);
    else this.set({ problem: "This is no instruction of a program that the profile holds." });
  }

  /** Goes to the Query page, which then runs it. Only for what the user has just asked for. */
  openQuery(query: string): void {
    this.#requestedQuery = query;
    this.choices.set("query.text", query);
    this.set({ page: "query" });
  }

  takeRequestedQuery(): string | null {
    const query = this.#requestedQuery;
    this.#requestedQuery = null;
    return query;
  }

  /** Goes to the step that an event marks. */
  async revealStep(marker: number): Promise<void> {
    const step = (await this.trace.stepBreakdown()).find(({ event }) => event === marker);
    if (step) this.revealRange(rangeOf(step), step.host);
    else this.revealEvent(marker);
  }

  /** A host's own tracks, or `undefined` where that means all of them. */
  tracksOfHost(host: number | null): number[] | undefined {
    const { hosts, tracks } = this.trace.info;
    if (host === null || hosts.length === 1) return undefined;
    return tracks.filter((track) => track.host === host).map((track) => track.id);
  }

  async stepSearch(direction: 1 | -1): Promise<void> {
    const hit = await this.search.step(direction);
    if (hit) await this.selectEvent(hit.id, "focus");
  }

  /** Shows the critical path of the step that is selected or else in the middle of the view, or hides it. */
  async togglePath(): Promise<void> {
    if (this.isPreview) return this.set({ problem: "The critical path waits for the whole run." });
    if (this.choices.get("timeline.path") !== "") return this.choices.set("timeline.path", "");
    await this.derive();
    const { startMs, endMs } = this.selectedRange ?? this.viewport.range;
    const steps = [...this.steps.values()][0] ?? [];
    const step =
      this.links?.step ??
      steps.findLast((each) => each.startMs <= (startMs + endMs) / 2) ??
      steps[0];
    this.choices.set("timeline.path", step?.name ?? WHOLE_PROFILE);
  }

  addMark(range: TimeRange, kept: boolean): void {
    const others = this.marks.filter(
      (mark) => mark.kept && (mark.startMs !== range.startMs || mark.endMs !== range.endMs),
    );
    this.set({ marks: [...others, { startMs: range.startMs, endMs: range.endMs, kept }] });
  }

  /** Puts the hosts where these changes leave them, and refreshes all that depends on where they are. */
  async setClocks(changes: readonly ClockChange[]): Promise<void> {
    if (!(await this.clocks.goTo(changes))) return;
    this.revision++;
    this.#followPath();
    this.marks = [];
    this.tracks.dropAdded();
    this.viewport.setBounds({ startMs: 0, endMs: this.trace.info.durationMs });
    this.clearSelection();
    await Promise.all([this.deriveAgain(), this.#loadActivity()]);
  }

  async setHardware(choice: HardwareChoice): Promise<void> {
    await this.trace.setHardware(choice);
    this.hardware = choice;
    this.revision++;
    this.set({ problem: null });
  }

  async #selectEvent(id: number, approach: Approach, within: RangeSelection | null): Promise<void> {
    const ticket = ++this.#selectionTicket;
    const event = await this.trace.event(id);
    if (!this.tracks.get(event.track)) await this.derive();
    if (ticket !== this.#selectionTicket) return;
    this.select(event, within);
    this.tracks.expose(event.track, event.row);
    if (approach === "focus") this.viewport.focus(event);
    else if (approach === "follow") this.viewport.include(rangeOf(event));
  }

  /** Someone who walks from event to event, or from range to range, wants the tab to stay. */
  #tabAfterSelecting(): DrawerTab {
    if (this.selection?.kind === "range")
      return this.drawerTab === "flame" ? "flame" : "statistics";
    return this.selection && this.drawerTab === "durations" ? "durations" : "details";
  }

  #followPath(): void {
    this.run(this.shownPath.show(this.choices.get("timeline.path"), this.revision));
  }

  async #loadActivity(): Promise<void> {
    this.activity = await this.trace.activity(ACTIVITY_BINS);
    this.notify();
  }

  async #loadLinks(): Promise<void> {
    const { selection } = this;
    if (selection?.kind !== "event" || this.derivation !== "done") return;
    const links = await this.trace.links(selection.event.id);
    if (selection !== this.selection) return;
    this.links = links;
    this.notify();
    const owner = await this.trace.owner(selection.event.id);
    if (selection !== this.selection) return;
    this.owner = owner;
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
      // There are more tracks to search now.
      this.run(this.search.find(this.search.text));
    } catch (error) {
      this.derivation = "failed";
      if (isAbandoned(error)) return;
      this.set({ problem: `Steps, flows and derived tracks are missing. ${messageOf(error)}` });
    }
  }
}
