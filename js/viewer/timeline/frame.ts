import type { Track } from "../../engine/types.js";
import type { Workspace } from "../state/workspace.js";
import {
  GROUP_HEIGHT,
  type Lane,
  type Layout,
  rowsBetween,
  rowTop,
  RULER_HEIGHT,
  STEP_ROW_HEIGHT,
} from "./layout.js";

/** Up to this many hosts each get a row of steps. With more, one row follows the host that is scrolled to. */
const MAX_STEP_ROWS = 4;

export interface PlacedLane {
  lane: Lane;
  top: number;
}

export interface PlacedRow {
  track: Track;
  row: number;
  top: number;
  height: number;
}

/** A part of the canvas that clips its lanes. */
export interface Pane {
  top: number;
  bottom: number;
  lanes: PlacedLane[];
  rows: PlacedRow[];
}

function placePane(lanes: readonly Lane[], shift: number, top: number, bottom: number): Pane {
  const pane: Pane = {
    top,
    bottom,
    lanes: lanes.map((lane) => ({ lane, top: lane.top + shift })),
    rows: [],
  };
  for (const { lane, top: laneTop } of pane.lanes) {
    if (lane.kind === "group") continue;
    const { first, end } = rowsBetween(lane, top - laneTop, bottom - laneTop);
    for (let row = first; row < end; row++) {
      pane.rows.push({
        track: lane.track,
        row,
        top: laneTop + rowTop(lane, row),
        height: lane.rowHeight,
      });
    }
  }
  return pane;
}

/** Where everything lies on the canvas for one paint: the ruler, steps, pinned tracks, and scrolled tracks. */
export class Frame {
  readonly startMs: number;
  readonly endMs: number;
  readonly pixelsPerMs: number;
  /** The host of each row of steps. */
  readonly stepHosts: number[];
  /** The pinned tracks, and the header of the group that is scrolled to. */
  readonly fixed: Pane;
  readonly scrolled: Pane;
  /** Where the scrolled lanes begin when nothing is scrolled. */
  readonly scrollOrigin: number;

  constructor(
    workspace: Workspace,
    readonly layout: Layout,
    readonly scrollTop: number,
    readonly width: number,
    readonly height: number,
  ) {
    ({ startMs: this.startMs, endMs: this.endMs } = workspace.viewport);
    this.pixelsPerMs = width / (this.endMs - this.startMs);

    const [topLane] = layout.scrolled.between(scrollTop, scrollTop);
    const hosts = [...workspace.steps.keys()].sort((a, b) => a - b);
    this.stepHosts = hosts.length > MAX_STEP_ROWS ? [topLane?.host ?? 0] : hosts;
    const stepRows = workspace.derivation === "done" ? this.stepHosts.length : 1;
    const top = RULER_HEIGHT + stepRows * STEP_ROW_HEIGHT;
    this.scrollOrigin = top + layout.pinned.height;
    this.fixed = placePane(layout.pinned.lanes, top, top, this.scrollOrigin);

    const stuck = topLane?.kind === "track" ? topLane.group : null;
    if (stuck) {
      this.fixed.lanes.push({ lane: stuck, top: this.scrollOrigin });
      this.fixed.bottom += GROUP_HEIGHT;
    }
    const shift = this.scrollOrigin - scrollTop;
    const lanes = layout.scrolled.between(this.fixed.bottom - shift, height - shift);
    this.scrolled = placePane(lanes, shift, this.fixed.bottom, height);
  }

  get panes(): Pane[] {
    return [this.fixed, this.scrolled];
  }

  x(timeMs: number): number {
    return (timeMs - this.startMs) * this.pixelsPerMs;
  }

  /** Like `x`, but never far off screen, where a canvas loses precision. */
  nearX(timeMs: number): number {
    return Math.min(Math.max(this.x(timeMs), -8), this.width + 8);
  }

  timeAt(x: number): number {
    return this.startMs + x / this.pixelsPerMs;
  }

  rowAt(y: number): PlacedRow | undefined {
    const pane = this.panes.find(({ top, bottom }) => y >= top && y < bottom);
    return pane?.rows.find(({ top, height }) => y >= top && y < top + height);
  }

  /** The middle of a row, also one that is scrolled or folded away, kept within its pane. */
  rowMiddle(track: number, row: number): number | null {
    const pinned = this.layout.pinned.find(track);
    const lane = pinned ?? this.layout.scrolled.find(track);
    if (!lane) return null;
    const y = lane.top + rowTop(lane, Math.min(row, lane.rows - 1)) + lane.rowHeight / 2;
    if (pinned) return this.fixed.top + y;
    return Math.min(
      Math.max(y + this.scrollOrigin - this.scrollTop, this.scrolled.top),
      this.height,
    );
  }

  /** The tracks that a drag between two heights touches, those of collapsed groups left out. */
  tracksBetween(top: number, bottom: number): number[] {
    return this.panes.flatMap((pane) =>
      pane.lanes.flatMap(({ lane, top: laneTop }) => {
        const touched =
          Math.max(laneTop, pane.top) <= bottom && laneTop + lane.height > top && pane.bottom > top;
        return lane.kind === "track" && touched ? [lane.track.id] : [];
      }),
    );
  }
}
