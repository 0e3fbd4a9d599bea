/** Stacks groups and tracks into lanes, and finds the lanes that are on screen. */

import type { Track } from "../../engine/types.js";
import { FOLDED_ROWS, type TrackList } from "../state/track-list.js";
import type { HostGroup, ProcessGroup } from "../state/track-order.js";

export const RULER_HEIGHT = 24;
export const STEP_ROW_HEIGHT = 22;
export const GROUP_HEIGHT = 26;
export const TRACK_PADDING = 3;
const SLICE_ROW_HEIGHT = 18;
const COUNTER_ROW_HEIGHT = 32;
const THINNEST_ROW_HEIGHT = 2;
/** A lane must have room for its name. */
const LEAST_LANE_HEIGHT = SLICE_ROW_HEIGHT + 2 * TRACK_PADDING;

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
  process: ProcessGroup | null;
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

type LaneSize = Pick<TrackLane, "rows" | "rowHeight" | "height">;

/** Lanes, one below the other. */
export class Stack {
  readonly lanes: Lane[] = [];
  height = 0;

  addGroup(group: Omit<GroupLane, "kind" | "top" | "height">): GroupLane {
    return this.#add({ kind: "group", top: this.height, height: GROUP_HEIGHT, ...group });
  }

  addTrack(track: Track, group: GroupLane | null, { rows, rowHeight, height }: LaneSize): void {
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

/** A track that is taller than `maxHeight` gets thinner rows, and at last fewer. */
function sizeOf(list: TrackList, track: Track, maxHeight = Infinity): LaneSize {
  const wantedRows = list.unfolded.has(track.id) ? track.rows : Math.min(track.rows, FOLDED_ROWS);
  const room = maxHeight - 2 * TRACK_PADDING;
  const rows = Math.min(wantedRows, Math.floor(room / THINNEST_ROW_HEIGHT));
  const fullRowHeight = track.kind === "counter" ? COUNTER_ROW_HEIGHT : SLICE_ROW_HEIGHT;
  const rowHeight = Math.min(fullRowHeight, Math.floor(room / rows));
  const height = Math.max(LEAST_LANE_HEIGHT, rows * rowHeight + 2 * TRACK_PADDING);
  return { rows, rowHeight, height };
}

/** Shares out the room: short tracks keep their height, and the tall ones split the rest. */
function stackPinned(list: TrackList, tracks: readonly Track[], room: number): Stack {
  const sizes = new Map<Track, LaneSize>();
  let roomLeft = room;
  for (const track of tracks.toSorted((a, b) => sizeOf(list, a).height - sizeOf(list, b).height)) {
    const size = sizeOf(list, track, roomLeft / (tracks.length - sizes.size));
    sizes.set(track, size);
    roomLeft -= size.height;
  }
  const stack = new Stack();
  for (const track of tracks) stack.addTrack(track, null, sizes.get(track) ?? sizeOf(list, track));
  return stack;
}

function stackHost(stack: Stack, list: TrackList, hostGroup: HostGroup): void {
  const { host } = hostGroup;
  const isCollapsed = (group: HostGroup | ProcessGroup): boolean =>
    !list.isFiltered && list.isCollapsed(group);
  const listed = hostGroup.processes
    .map((process) => ({ process, tracks: process.tracks.filter((track) => list.isListed(track)) }))
    .filter(({ tracks }) => tracks.length > 0);
  if (listed.length === 0) return;
  if (list.hosts.length > 1) {
    const trackCount = listed.reduce((sum, { tracks }) => sum + tracks.length, 0);
    const collapsed = isCollapsed(hostGroup);
    stack.addGroup({
      key: hostGroup.key,
      host: host.id,
      label: host.name,
      process: null,
      trackCount,
      collapsed,
    });
    if (collapsed) return;
  }
  for (const { process, tracks } of listed) {
    const group = stack.addGroup({
      key: process.key,
      host: host.id,
      label: process.name,
      process,
      trackCount: tracks.length,
      collapsed: isCollapsed(process),
    });
    if (group.collapsed) continue;
    for (const track of tracks) stack.addTrack(track, group, sizeOf(list, track));
  }
}

/** Pinned tracks are squeezed into `pinnedRoom`. Only those that have no room even for a name lead the scrolled ones. */
export function layOut(list: TrackList, pinnedRoom: number): Layout {
  const pins = [...list.pinned].flatMap((id) => list.get(id) ?? []);
  const fitting = Math.floor(pinnedRoom / LEAST_LANE_HEIGHT);
  const scrolled = new Stack();
  for (const track of pins.slice(fitting)) scrolled.addTrack(track, null, sizeOf(list, track));
  for (const host of list.hosts) stackHost(scrolled, list, host);
  return { pinned: stackPinned(list, pins.slice(0, fitting), pinnedRoom), scrolled };
}

/** The tracks that have a lane, from the top. */
export function listedTracks(list: TrackList): Track[] {
  return layOut(list, 0).scrolled.lanes.flatMap((lane) =>
    lane.kind === "track" ? lane.track : [],
  );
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
