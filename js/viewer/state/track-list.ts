import type { Process, TraceInfo, Track } from "../../engine/types.js";
import { Observable } from "./observable.js";
import { findSources, groupTracks, type HostGroup } from "./track-order.js";

/** A deeper track shows this many rows until it is unfolded. */
export const FOLDED_ROWS = 32;

export const hostKey = (host: number): string => `host ${host}`;
export const processKey = (process: number): string => `process ${process}`;

function toggle<T>(set: Set<T>, member: T): void {
  if (!set.delete(member)) set.add(member);
}

/** The tracks in display order, and what the user has pinned, collapsed, unfolded and filtered. */
export class TrackList extends Observable {
  hosts: HostGroup[] = [];
  readonly pinned = new Set<number>();
  readonly collapsed = new Set<string>();
  readonly unfolded = new Set<number>();
  filter = "";
  /** A row that the timeline is to scroll to. The timeline clears it. */
  scrollTarget: { track: number; row: number } | null = null;

  #tracks = new Map<number, Track>();
  #processes = new Map<number, Process>();
  #sources = new Map<number, Track>();
  /** For each track that has derived ones below it, whether those are shown. */
  readonly #showsDerived = new Map<number, boolean>();

  replace(info: TraceInfo, tracks: readonly Track[]): void {
    this.#tracks = new Map(tracks.map((track) => [track.id, track]));
    this.#processes = new Map(info.processes.map((process) => [process.id, process]));
    this.#sources = findSources(tracks);
    for (const { id, process } of this.#sources.values()) {
      // A host has many threads, and their derived tracks would push the next host out of sight.
      const onDevice = this.#processes.get(process)?.kind !== "host";
      if (!this.#showsDerived.has(id)) this.#showsDerived.set(id, onDevice);
    }
    this.hosts = groupTracks(info, tracks, this.#sources);
    this.notify();
  }

  get(id: number): Track | undefined {
    return this.#tracks.get(id);
  }

  sourceOf(id: number): Track | undefined {
    return this.#sources.get(id);
  }

  /** `undefined` for a track with none derived from it. */
  showsDerived(id: number): boolean | undefined {
    return this.#showsDerived.get(id);
  }

  /** Whether a track has a lane in its group. */
  isListed(track: Track): boolean {
    if (this.pinned.has(track.id)) return false;
    if (this.filter !== "") return this.matchesFilter(track);
    const source = this.sourceOf(track.id);
    return !source || this.showsDerived(source.id) === true;
  }

  hostName(id: number): string {
    return this.hosts.find(({ host }) => host.id === id)?.host.name ?? "";
  }

  /** Where a track is, for a person to read. */
  describe(id: number): string {
    const track = this.get(id);
    if (!track) return "";
    const names = [this.#processes.get(track.process)?.name, track.name];
    return [...(this.hosts.length > 1 ? [this.hostName(track.host)] : []), ...names].join(" › ");
  }

  /** Names a track in a way that outlives ids: its host, process and name, and its turn among namesakes. */
  pathOf(id: number): string {
    const track = this.get(id);
    if (!track) return "";
    const path = this.#plainPath(track);
    const turn = [...this.#tracks.values()].filter(
      (other) => other.id < id && other.name === track.name && this.#plainPath(other) === path,
    ).length;
    return turn === 0 ? path : `${path}|${turn + 1}`;
  }

  find(path: string): Track | undefined {
    return [...this.#tracks.values()].find(
      (track) =>
        path.includes(track.name) &&
        path.startsWith(this.#plainPath(track)) &&
        this.pathOf(track.id) === path,
    );
  }

  matchesFilter(track: Track): boolean {
    return (
      this.filter === "" ||
      this.describe(track.id).toLowerCase().includes(this.filter.toLowerCase())
    );
  }

  setFilter(filter: string): void {
    this.filter = filter;
    this.notify();
  }

  setPinned(ids: readonly number[]): void {
    this.pinned.clear();
    for (const id of ids) this.pinned.add(id);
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
    this.#showsDerived.set(id, !this.showsDerived(id));
    this.notify();
  }

  hideDerived(): void {
    for (const id of this.#showsDerived.keys()) this.#showsDerived.set(id, false);
    this.notify();
  }

  toggleCollapsed(key: string): void {
    toggle(this.collapsed, key);
    this.notify();
  }

  toggleAllCollapsed(): void {
    if (this.collapsed.size > 0) this.collapsed.clear();
    else for (const id of this.#processes.keys()) this.collapsed.add(processKey(id));
    this.notify();
  }

  /** Undoes whatever hides a row, and asks for it to be scrolled to. */
  expose(id: number, row: number): void {
    const track = this.get(id);
    if (!track) return;
    if (!this.pinned.has(id)) {
      this.collapsed.delete(hostKey(track.host));
      this.collapsed.delete(processKey(track.process));
      if (!this.matchesFilter(track)) this.filter = "";
      const source = this.sourceOf(id);
      if (source) this.#showsDerived.set(source.id, true);
    }
    if (row >= FOLDED_ROWS) this.unfolded.add(id);
    this.scrollTarget = { track: id, row };
    this.notify();
  }

  exposeHost(id: number): void {
    const groups = this.hosts.find(({ host }) => host.id === id)?.processes;
    const first = groups?.find(({ tracks }) => tracks.length > 0)?.tracks[0];
    if (first) this.expose(first.id, 0);
  }

  #plainPath(track: Track): string {
    return [this.hostName(track.host), this.#processes.get(track.process)?.name, track.name].join(
      "|",
    );
  }
}
