/** Puts hosts, devices and tracks in the order that users of ML profilers expect. */

import type { Host, Process, TraceInfo, Track } from "../../engine/types.js";
import { groupBy } from "./group-by.js";

const PROCESS_ORDER: readonly Process["kind"][] = ["tpu", "gpu", "host", "other"];
const LEADING_TRACKS = ["Steps", "XLA Modules", "Framework Name Scope", "Framework Ops", "XLA Ops"];
const TRACK_KIND_ORDER: readonly Track["kind"][] = ["slices", "async", "counter", "untimed"];

/** Kineto writes the span of the recording, and its start and end, as processes of their own. */
const BOOKKEEPING_NAMES = ["Spans", "Traces"];
const UNNAMED_PROCESS = "Process";

export interface ProcessGroup {
  /** Names the group in a way that outlives ids. */
  key: string;
  name: string;
  kind: Process["kind"] | "bookkeeping";
  tracks: Track[];
}

export interface HostGroup {
  key: string;
  host: Host;
  processes: ProcessGroup[];
}

/** The thread or stream that each derived track describes. Such a track is named `TITLE - SOURCE`. */
export function findSources(tracks: readonly Track[]): Map<number, Track> {
  const keyOf = ({ process, sortIndex }: Track, name: string) => `${process} ${sortIndex} ${name}`;
  const sources = new Map<number, Track>();
  const derived = tracks.filter((track) => track.derived);
  if (derived.length === 0) return sources;
  const own = new Map(tracks.map((track) => [keyOf(track, track.name), track]));
  for (const track of derived) {
    const source = own.get(keyOf(track, track.name.replace(/^.*? - /, "")));
    if (source && !source.derived) sources.set(track.id, source);
  }
  return sources;
}

function trackRank(track: Track): number {
  const leading = LEADING_TRACKS.indexOf(track.name);
  return leading >= 0 ? leading : LEADING_TRACKS.length + TRACK_KIND_ORDER.indexOf(track.kind);
}

/** The derived track of steps is left out, as the row of steps above all tracks shows the same. */
function isDrawn({ kind, rows, derived, name }: Track): boolean {
  return kind !== "flow" && rows > 0 && !(derived && name.startsWith("Steps"));
}

function compareProcesses(a: Process, b: Process): number {
  return PROCESS_ORDER.indexOf(a.kind) - PROCESS_ORDER.indexOf(b.kind) || a.sortIndex - b.sortIndex;
}

/** The processes of a host that say nothing of the program. */
function bookkeepingAmong(processes: readonly Process[]): Process[] {
  const others = processes.filter(({ kind }) => kind === "other");
  const named = others.filter(({ name }) => BOOKKEEPING_NAMES.includes(name));
  if (named.length === 0 || others.length === processes.length) return [];
  return [...named, ...others.filter(({ name }) => name === UNNAMED_PROCESS)];
}

function groupProcesses(
  host: Host,
  processes: readonly Process[],
  tracksByProcess: ReadonlyMap<number, Track[]>,
): ProcessGroup[] {
  const tracksOf = ({ id }: Process): Track[] => tracksByProcess.get(id) ?? [];
  const bookkeeping = bookkeepingAmong(processes);
  const groups: Omit<ProcessGroup, "key">[] = processes
    .filter((process) => !bookkeeping.includes(process))
    .map((process) => ({ name: process.name, kind: process.kind, tracks: tracksOf(process) }));
  if (bookkeeping.length > 0) {
    const tracks = bookkeeping.flatMap(tracksOf);
    groups.push({ name: "Profiler's bookkeeping", kind: "bookkeeping", tracks });
  }
  return groups.map((group, turn) => ({ ...group, key: `${host.name}|#${turn}` }));
}

/** Devices come before their host's threads, coarse tracks before fine, and derived ones after their source. */
export function groupTracks(
  info: TraceInfo,
  tracks: readonly Track[],
  sources: ReadonlyMap<number, Track>,
): HostGroup[] {
  const compareTracks = (first: Track, second: Track): number => {
    const a = sources.get(first.id) ?? first;
    const b = sources.get(second.id) ?? second;
    return (
      trackRank(a) - trackRank(b) ||
      a.sortIndex - b.sortIndex ||
      a.id - b.id ||
      first.id - second.id
    );
  };
  const drawn = tracks.filter(isDrawn).sort(compareTracks);
  const tracksByProcess = groupBy(drawn, (track) => track.process);
  const processesByHost = groupBy(info.processes.toSorted(compareProcesses), ({ host }) => host);
  return info.hosts.map((host) => ({
    key: host.name,
    host,
    processes: groupProcesses(host, processesByHost.get(host.id) ?? [], tracksByProcess),
  }));
}
