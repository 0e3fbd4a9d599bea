/** Stacks groups and tracks into lanes, and finds the lanes that are on screen. */

import type { Process, Track } from "../../engine/types.js";
import { FOLDED_ROWS, hostKey, processKey, type TrackList } from "../state/track-list.js";

export const RULER_HEIGHT = 24;
export const STEP_ROW_HEIGHT = 22;
export const GROUP_HEIGHT = 26;
export const TRACK_PADDING = 3;
const SLICE_ROW_HEIGHT = 18;
const COUNTER_ROW_HEIGHT = 32;

interface Box {
  key: string;
  top: number;
  height: number;
}

export interface GroupLane extends Box {
  kind: "group";
  host: number;
  label: string;
  /** `null` for a host. */
  process: Process | null;
  collapsed: boolean;
  trackCount: number;
}

export interface TrackLane extends Box {
  kind: "track";
  host: number;
  track: Track;
  /** `null` for a pinned track. */
  group: GroupLane | null;
  /** How many of the track's rows are shown. */
  rows: number;
  rowHeight: number;
}

export type Lane = GroupLane | TrackLane;

/** Lanes, one below the other. */
export class Stack {
  readonly lanes: Lane[] = [];
  height = 0;

  addGroup(group: Omit<GroupLane, "kind" | "top" | "height">): GroupLane {
    return this.#add({ kind: "group", top: this.height, height: GROUP_HEIGHT, ...group });
  }

  addTrack(track: Track, group: GroupLane | null, unfolded: boolean): void {
    const { rows, rowHeight, height } = measure(track, unfolded);
    const { id, host } = track;
    this.#add({
      kind: "track",
      key: `track ${id}`,
      top: this.height,
      height,
      host,
      track,
      group,
      rows,
      rowHeight,
    });
  }

  between(top: number, bottom: number): Lane[] {
    const after = (y: number): number =>
      firstWhere(0, this.lanes.length, (i) => (this.lanes[i]?.top ?? 0) > y);
    return this.lanes.slice(Math.max(0, after(top) - 1), after(bottom));
  }

  find(track: number): TrackLane | undefined {
    return this.lanes.find(
      (lane): lane is TrackLane => lane.kind === "track" && lane.track.id === track,
    );
  }

  #add<L extends Lane>(lane: L): L {
    this.lanes.push(lane);
    this.height += lane.height;
    return lane;
  }
}

export interface Layout {
  pinned: Stack;
  scrolled: Stack;
}

/** The first index of `[from, to)` that passes a test which, once passed, stays passed. `to` if none does. */
export function firstWhere(from: number, to: number, passes: (index: number) => boolean): number {
  let [low, high] = [from, to];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

function measure(
  track: Track,
  unfolded: boolean,
): { rows: number; rowHeight: number; height: number } {
  const rows = unfolded ? track.rows : Math.min(track.rows, FOLDED_ROWS);
  const rowHeight = track.kind === "counter" ? COUNTER_ROW_HEIGHT : SLICE_ROW_HEIGHT;
  return { rows, rowHeight, height: rows * rowHeight + 2 * TRACK_PADDING };
}

/** Pinned tracks that do not fit in `pinnedRoom` lead the scrolled ones. */
export function layOut(list: TrackList, pinnedRoom: number): Layout {
  const pinned = new Stack();
  const scrolled = new Stack();
  for (const track of [...list.pinned].flatMap((id) => list.get(id) ?? [])) {
    const unfolded = list.unfolded.has(track.id);
    const fits = pinned.height + measure(track, unfolded).height <= pinnedRoom;
    (fits ? pinned : scrolled).addTrack(track, null, unfolded);
  }
  const addGroup = (
    key: string,
    host: number,
    label: string,
    process: Process | null,
    trackCount: number,
  ): GroupLane =>
    scrolled.addGroup({
      key,
      host,
      label,
      process,
      trackCount,
      collapsed: list.filter === "" && list.collapsed.has(key),
    });

  for (const { host, processes } of list.hosts) {
    const shown = processes
      .map(({ process, tracks }) => ({
        process,
        tracks: tracks.filter((track) => list.isListed(track)),
      }))
      .filter(({ tracks }) => tracks.length > 0);
    const count = shown.reduce((sum, { tracks }) => sum + tracks.length, 0);
    if (count === 0) continue;
    if (
      list.hosts.length > 1 &&
      addGroup(hostKey(host.id), host.id, host.name, null, count).collapsed
    )
      continue;
    for (const { process, tracks } of shown) {
      const group = addGroup(processKey(process.id), host.id, process.name, process, tracks.length);
      if (!group.collapsed)
        for (const track of tracks) scrolled.addTrack(track, group, list.unfolded.has(track.id));
    }
  }
  return { pinned, scrolled };
}

export function rowTop(lane: TrackLane, row: number): number {
  return TRACK_PADDING + row * lane.rowHeight;
}

/** The rows of a lane that meet a stretch of it, given in pixels from its top. */
export function rowsBetween(
  lane: TrackLane,
  top: number,
  bottom: number,
): { first: number; end: number } {
  const first = Math.min(
    lane.rows,
    Math.max(0, Math.floor((top - TRACK_PADDING) / lane.rowHeight)),
  );
  return {
    first,
    end: Math.max(first, Math.min(lane.rows, Math.ceil((bottom - TRACK_PADDING) / lane.rowHeight))),
  };
}
