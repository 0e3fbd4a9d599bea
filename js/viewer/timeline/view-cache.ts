import type { View } from "../../engine/types.js";
import type { Workspace } from "../state/workspace.js";
import type { Frame, PlacedRow } from "./frame.js";
import { rowsBetween } from "./layout.js";

/** How much is fetched beyond the screen, in screens to each side. */
const SIDE_MARGIN = 1;
const VERTICAL_MARGIN = 0.35;

type RowSpan = readonly [track: number, firstRow: number, rowCount: number];

/** One row's items in a view: those of `slices` or `counters` from `first` up to `end`. */
export interface RowData {
  view: View;
  first: number;
  end: number;
  edgeMs: number;
}

interface Fetched {
  startMs: number;
  endMs: number;
  level: number;
  revision: number;
  spans: Map<number, RowSpan>;
  rows: Map<number, Map<number, RowData>>;
}

/** Zoom levels that share a bucket size share a number. */
function levelOf(frame: Frame): number {
  return Math.max(0, Math.ceil(Math.log2(1e9 / frame.pixelsPerMs)));
}

function wantedSpans({ layout, scrollTop, height }: Frame): RowSpan[] {
  const top = scrollTop - height * VERTICAL_MARGIN;
  const bottom = scrollTop + height * (1 + VERTICAL_MARGIN);
  return [
    ...layout.pinned.lanes.flatMap((lane): RowSpan[] =>
      lane.kind === "track" ? [[lane.track.id, 0, lane.rows]] : [],
    ),
    ...layout.scrolled.between(top, bottom).flatMap((lane): RowSpan[] => {
      if (lane.kind === "group") return [];
      const { first, end } = rowsBetween(lane, top - lane.top, bottom - lane.top);
      return end > first ? [[lane.track.id, first, end - first]] : [];
    }),
  ];
}

function indexRows(view: View): Fetched["rows"] {
  const tracks: Fetched["rows"] = new Map();
  for (const { rows } of [view.slices, view.counters]) {
    rows.track.forEach((track, i) => {
      const data = {
        view,
        first: rows.first[i] ?? 0,
        end: rows.first[i + 1] ?? 0,
        edgeMs: rows.edgeMs[i] ?? 0,
      };
      const rowsOfTrack = tracks.get(track) ?? new Map<number, RowData>();
      rowsOfTrack.set(rows.row[i] ?? 0, data);
      tracks.set(track, rowsOfTrack);
    });
  }
  return tracks;
}

/** Keeps the data around what is on screen. Until fresh data comes, the old is drawn. */
export class ViewCache {
  readonly #workspace: Workspace;
  readonly #onData: () => void;
  #fetched: Fetched | undefined;
  #fetching = false;

  constructor(workspace: Workspace, onData: () => void) {
    this.#workspace = workspace;
    this.#onData = onData;
  }

  /** Whether the engine has answered at least once. */
  get started(): boolean {
    return this.#fetched !== undefined;
  }

  row({ track, row }: PlacedRow): RowData | undefined {
    return this.#fetched?.rows.get(track.id)?.get(row);
  }

  /** Asks for what the frame lacks, and says whether it lacks nothing. Only one request is ever under way. */
  refresh(frame: Frame): boolean {
    if (this.#covers(frame)) return true;
    if (!this.#fetching) this.#workspace.run(this.#fetch(frame));
    return false;
  }

  #covers(frame: Frame): boolean {
    const fetched = this.#fetched;
    if (fetched?.revision !== this.#workspace.revision || fetched.level !== levelOf(frame))
      return false;
    const has = ({ track, row }: PlacedRow): boolean => {
      const span = fetched.spans.get(track.id);
      return span !== undefined && row >= span[1] && row < span[1] + span[2];
    };
    const inTime = frame.startMs >= fetched.startMs && frame.endMs <= fetched.endMs;
    return inTime && frame.panes.every((pane) => pane.rows.every(has));
  }

  async #fetch(frame: Frame): Promise<void> {
    const { trace, revision } = this.#workspace;
    const marginMs = (frame.endMs - frame.startMs) * SIDE_MARGIN;
    const range = { startMs: frame.startMs - marginMs, endMs: frame.endMs + marginMs };
    const tracks = wantedSpans(frame);
    const spans = new Map(tracks.map((span) => [span[0], span]));
    let rows: Fetched["rows"] = new Map();
    this.#fetching = true;
    try {
      const pixels = Math.ceil(frame.width * (1 + 2 * SIDE_MARGIN));
      if (tracks.length > 0) rows = indexRows(await trace.view({ ...range, pixels, tracks }));
    } finally {
      // A failure counts as an empty answer, or each repaint would ask again.
      this.#fetched = { ...range, level: levelOf(frame), revision, spans, rows };
      this.#fetching = false;
      this.#onData();
    }
  }
}
