/** Puts hosts, devices and tracks in the order that users of ML profilers expect. */

import type { Host, Process, TraceInfo, Track } from "../../engine/types.js";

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

/** Devices come before their host's threads, coarse tracks before fine, and derived ones after their source. */
export function groupTracks(
  info: TraceInfo,
  tracks: readonly Track[],
  sources: ReadonlyMap<number, Track>,
): HostGroup[] {
  const hosts = new Map(
    info.hosts.map((host): [number, HostGroup] => [host.id, { host, processes: [] }]),
  );
  const processes = new Map<number, ProcessGroup>();
  const rank = (process: Process): number => PROCESS_ORDER.indexOf(process.kind);
  const byProcess = (a: Process, b: Process): number =>
    rank(a) - rank(b) || a.sortIndex - b.sortIndex;
  for (const process of info.processes.toSorted(byProcess)) {
    const group = { process, tracks: [] };
    processes.set(process.id, group);
    hosts.get(process.host)?.processes.push(group);
  }
  const byTrack = (first: Track, second: Track): number => {
    const a = sources.get(first.id) ?? first;
    const b = sources.get(second.id) ?? second;
    return (
      trackRank(a) - trackRank(b) ||
      a.sortIndex - b.sortIndex ||
      a.id - b.id ||
      first.id - second.id
    );
  };
  for (const track of tracks.filter(isDrawn).sort(byTrack)) {
    processes.get(track.process)?.tracks.push(track);
  }
  return [...hosts.values()];
}
