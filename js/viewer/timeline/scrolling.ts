/** Between a scroll position in pixels and one that goes by a track. */

import type { Selection } from "../state/public-types.js";
import type { ScrollAnchor } from "../state/scroll-position.js";
import type { Frame } from "./frame.js";
import { GROUP_HEIGHT, type Layout, rowTop, type TrackLane } from "./layout.js";

/** A selected track if one is on screen, and else the first that is. */
export function anchorOf(
  { scrolled, scrollTop }: Frame,
  selection: Selection | null,
): ScrollAnchor | null {
  if (scrollTop === 0) return null;
  const selected = selection?.kind === "event" ? [selection.event.track] : selection?.tracks;
  const lanes = scrolled.lanes.flatMap(({ lane }): TrackLane[] =>
    lane.kind === "track" ? [lane] : [],
  );
  const lane = lanes.find(({ track }) => selected?.includes(track.id)) ?? lanes[0];
  return lane ? { track: lane.track.id, offsetPixels: lane.top - scrollTop } : null;
}

/** In a window with less room than the anchor was made in, its track still shows. */
export function scrollTopAt(layout: Layout, anchor: ScrollAnchor | null, room: number): number {
  const lane = anchor && layout.scrolled.find(anchor.track);
  return lane ? lane.top - Math.min(anchor.offsetPixels, room - lane.rowHeight) : 0;
}

/** Stays at `scrollTop` if the row is on screen there. */
export function scrollTopShowing(
  layout: Layout,
  { track, row }: { track: number; row: number },
  scrollTop: number,
  room: number,
): number {
  const lane = layout.scrolled.find(track);
  if (!lane) return scrollTop;
  const top = lane.top + rowTop(lane, row);
  const isOnScreen = top >= scrollTop + GROUP_HEIGHT && top + lane.rowHeight <= scrollTop + room;
  return isOnScreen ? scrollTop : top - room / 2;
}
