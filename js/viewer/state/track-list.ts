import type { Process, TraceInfo, Track } from "../../engine/types.js";
import { Observable } from "./observable.js";
import { ScrollPosition } from "./scroll-position.js";
import { findSources, groupTracks, type HostGroup, type ProcessGroup } from "./track-order.js";
import { TrackPaths } from "./track-paths.js";

/** A deeper track shows this many rows until it is unfolded. */
export const FOLDED_ROWS = 32;

function toggle<T>(set: Set<T>, member: T): void {
  if (set.has(member)) set.delete(member);
  else set.add(member);
}

function simplify(text: string): string {
  return text.trim().replace(/\s+/g, " ").toLowerCase();
}

/** What the user has done to the list. Toggled things are open if they start shut, and the other way round. */
export interface TrackArrangement {
  pinned: Set<number>;
  unfolded: Set<number>;
  toggledGroups: Set<string>;
  /** Tracks that have derived ones below them. */
  toggledSources: Set<number>;
}

/** The tracks in display order, and what the user has pinned, collapsed, unfolded and filtered. */
export class TrackList extends Observable implements TrackArrangement {
  readonly scroll = new ScrollPosition();
  hosts: HostGroup[] = [];
  pinned = new Set<number>();
  unfolded = new Set<number>();
  toggledGroups = new Set<string>();
  toggledSources = new Set<number>();
  /** As it was typed. */
  filter = "";

  #info!: TraceInfo;
  #needle = "";
  #tracks = new Map<number, Track>();
  /** Such as a query's rows. They are in no group, and so are seen only while pinned. */
  #added = new Map<number, Track>();
  #processes = new Map<number, Process>();
  #groupByTrack = new Map<number, ProcessGroup>();
  #sourceByTrack = new Map<number, Track>();
  #sourceIds = new Set<number>();
  #paths: TrackPaths | undefined;

  replace(info: TraceInfo, tracks: readonly Track[]): void {
    this.#info = info;
    this.#tracks = new Map(tracks.map((track) => [track.id, track]));
    this.#processes = new Map(info.processes.map((process) => [process.id, process]));
    this.#sourceByTrack = findSources(tracks);
    this.#sourceIds = new Set([...this.#sourceByTrack.values()].map(({ id }) => id));
    this.#paths = undefined;
    this.hosts = groupTracks(info, tracks, this.#sourceByTrack);
    this.#groupByTrack = new Map();
    for (const group of this.#groups) {
      for (const { id } of group.tracks) this.#groupByTrack.set(id, group);
    }
    // New tracks must not push aside those that are being looked at.
    this.scroll.moveTo(this.scroll.anchor);
    this.notify();
  }

  get paths(): TrackPaths {
    this.#paths ??= new TrackPaths(this.#info, this.#tracks.values());
    return this.#paths;
  }

  /** The tracks that the timeline can show, folded away or not. */
  get drawn(): Track[] {
    return this.#groups.flatMap((group) => group.tracks);
  }

  get isFiltered(): boolean {
    return this.#needle !== "";
  }

  get(id: number): Track | undefined {
    return this.#tracks.get(id) ?? this.#added.get(id);
  }

  isAdded(id: number): boolean {
    return this.#added.has(id);
  }

  pinAdded(track: Track): void {
    this.#added.set(track.id, track);
    this.pinned.add(track.id);
    this.notify();
  }

  dropAdded(): void {
    for (const id of this.#added.keys()) this.pinned.delete(id);
    this.notify();
  }

  sourceOf(id: number): Track | undefined {
    return this.#sourceByTrack.get(id);
  }

  /** The file's own among some tracks, as derived ones repeat their work. If there are none, all of them. */
  withoutRepeats(ids: readonly number[]): readonly number[] {
    const own = ids.filter((id) => !this.get(id)?.derived);
    return own.length > 0 ? own : ids;
  }

  /** `undefined` for a track with none derived from it. */
  showsDerived(id: number): boolean | undefined {
    if (!this.#sourceIds.has(id)) return undefined;
    // A host has many threads, and their derived tracks would push the next host out of sight.
    const startsShown = this.#groupByTrack.get(id)?.kind !== "host";
    return startsShown !== this.toggledSources.has(id);
  }

  isCollapsed(group: HostGroup | ProcessGroup): boolean {
    const startsCollapsed = "kind" in group && group.kind === "bookkeeping";
    return startsCollapsed !== this.toggledGroups.has(group.key);
  }

  /** Whether a track has a lane in its group. */
  isListed(track: Track): boolean {
    if (this.pinned.has(track.id)) return false;
    if (this.isFiltered) return this.matchesFilter(track);
    const source = this.sourceOf(track.id);
    return !source || this.showsDerived(source.id) === true;
  }

  hostName(id: number): string {
    return this.#hostGroup(id)?.host.name ?? "";
  }

  processName(track: Track): string {
    return this.#processes.get(track.process)?.name ?? "";
  }

  /** Where a track is, for a person to read. */
  describe(id: number): string {
    const track = this.get(id);
    if (!track) return "";
    if (this.isAdded(id)) return track.name;
    const names = [this.processName(track), track.name];
    if (this.hosts.length > 1) names.unshift(this.hostName(track.host));
    return names.join(" › ");
  }

  matchesFilter(track: Track): boolean {
    return !this.isFiltered || simplify(this.describe(track.id)).includes(this.#needle);
  }

  setFilter(filter: string): void {
    this.filter = filter;
    this.#needle = simplify(filter);
    this.notify();
  }

  arrange(arrangement: TrackArrangement): void {
    // No link names an added track, and a step back should not take it away.
    const added = [...this.pinned].filter((id) => this.isAdded(id));
    Object.assign(this, arrangement, { pinned: new Set([...arrangement.pinned, ...added]) });
    this.notify();
  }

  togglePinned(id: number): void {
    toggle(this.pinned, id);
    this.notify();
  }

  toggleUnfolded(id: number): void {
    toggle(this.unfolded, id);
    this.notify();
  }

  toggleDerived(id: number): void {
    toggle(this.toggledSources, id);
    this.notify();
  }

  hideDerived(): void {
    for (const id of this.#sourceIds) this.#setShowsDerived(id, false);
    this.notify();
  }

  toggleAllDerived(): void {
    const shows = ![...this.#sourceIds].some((id) => this.showsDerived(id));
    for (const id of this.#sourceIds) this.#setShowsDerived(id, shows);
    this.notify();
  }

  toggleCollapsed(key: string): void {
    toggle(this.toggledGroups, key);
    this.notify();
  }

  toggleAllCollapsed(): void {
    const ordinary = this.#groups.filter(({ kind }) => kind !== "bookkeeping");
    const expands = [...this.hosts, ...ordinary].some((group) => this.isCollapsed(group));
    this.toggledGroups = new Set(expands ? [] : ordinary.map(({ key }) => key));
    this.notify();
  }

  /** Undoes whatever hides a row, and asks for it to be scrolled to. */
  expose(id: number, row: number): void {
    const track = this.get(id);
    if (!track) return;
    if (!this.pinned.has(id)) {
      for (const group of [this.#hostGroup(track.host), this.#groupByTrack.get(id)]) {
        if (group && this.isCollapsed(group)) toggle(this.toggledGroups, group.key);
      }
      if (!this.matchesFilter(track)) this.setFilter("");
      const source = this.sourceOf(id);
      if (source) this.#setShowsDerived(source.id, true);
    }
    if (row >= FOLDED_ROWS) this.unfolded.add(id);
    this.scroll.wantedRow = { track: id, row };
    this.notify();
  }

  exposeHost(id: number): void {
    const first = this.drawn.find((track) => track.host === id);
    if (first) this.expose(first.id, 0);
  }

  get #groups(): ProcessGroup[] {
    return this.hosts.flatMap(({ processes }) => processes);
  }

  #hostGroup(id: number): HostGroup | undefined {
    return this.hosts.find(({ host }) => host.id === id);
  }

  #setShowsDerived(id: number, shows: boolean): void {
    if (this.showsDerived(id) !== shows) toggle(this.toggledSources, id);
  }
}
