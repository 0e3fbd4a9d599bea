import type { Host, Process, TraceInfo, Track } from "../../engine/types.js";
import { Observable } from "./observable.js";

/** A deeper track shows this many rows until it is unfolded. */
export const FOLDED_ROWS = 32;

const PROCESS_ORDER: readonly Process["kind"][] = ["tpu", "gpu", "host", "other"];
const LEADING_TRACKS = ["Steps", "XLA Modules", "Framework Name Scope", "Framework Ops", "XLA Ops"];
const TRACK_KIND_ORDER: readonly Track["kind"][] = ["slices", "async", "counter", "untimed"];

export interface ProcessGroup {
  process: Process;
  tracks: Track[];
}

export interface HostGroup {
  host: Host;
  processes: ProcessGroup[];
}

export const hostKey = (host: number): string => `host ${host}`;
export const processKey = (process: number): string => `process ${process}`;

function trackRank(track: Track): number {
  const leading = LEADING_TRACKS.indexOf(track.name);
  return leading >= 0 ? leading : LEADING_TRACKS.length + TRACK_KIND_ORDER.indexOf(track.kind);
}

/** Devices come before their host's threads, and on a device the coarse tracks before the fine. */
function groupTracks(info: TraceInfo, tracks: readonly Track[]): HostGroup[] {
  const hosts = new Map(
    info.hosts.map((host): [number, HostGroup] => [host.id, { host, processes: [] }]),
  );
  const processes = new Map<number, ProcessGroup>();
  const rank = (process: Process): number => PROCESS_ORDER.indexOf(process.kind);
  for (const process of [...info.processes].sort(
    (a, b) => rank(a) - rank(b) || a.sortIndex - b.sortIndex,
  )) {
    const group = { process, tracks: [] };
    processes.set(process.id, group);
    hosts.get(process.host)?.processes.push(group);
  }
  const drawn = tracks.filter((track) => track.kind !== "flow" && track.rows > 0);
  for (const track of drawn.sort(
    (a, b) => trackRank(a) - trackRank(b) || a.sortIndex - b.sortIndex,
  )) {
    processes.get(track.process)?.tracks.push(track);
  }
  return [...hosts.values()];
}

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

  replace(info: TraceInfo, tracks: readonly Track[]): void {
    this.#tracks = new Map(tracks.map((track) => [track.id, track]));
    this.#processes = new Map(info.processes.map((process) => [process.id, process]));
    this.hosts = groupTracks(info, tracks);
    this.notify();
  }

  get(id: number): Track | undefined {
    return this.#tracks.get(id);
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
