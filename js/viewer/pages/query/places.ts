/** Where on the timeline the rows of a result are. */

import type { SqlResult } from "../../../engine/sql-types.js";
import type { Span } from "../../../engine/types.js";
import type { Workspace } from "../../state/workspace.js";
import { abbreviate } from "../../ui/format.js";
import type { Row } from "../../ui/table/source.js";

const MOST_SPANS = 100_000;
const LONGEST_TRACK_NAME = 60;

function numberIn(row: Row, column: string | undefined): number | undefined {
  const cell = column === undefined ? null : row[column];
  return typeof cell === "number" ? cell : undefined;
}

/** A row's own times count before those of its event. Null for a row with neither. */
export function spanOf({ columns }: SqlResult, row: Row): Span | null {
  const event = numberIn(row, columns.find(({ unit }) => unit === "event")?.id);
  const startMs = numberIn(row, "start_ms") ?? numberIn(row, "time_ms");
  if (startMs === undefined || startMs < 0) return event === undefined ? null : { event };
  const endMs = numberIn(row, "end_ms");
  const durationMs = numberIn(row, "duration_ms") ?? (endMs && endMs - startMs);
  return { event, startMs, durationMs: durationMs && Math.max(0, durationMs) };
}

export function reveal(workspace: Workspace, { event, startMs = 0, durationMs = 0 }: Span): void {
  if (event !== undefined) workspace.revealEvent(event);
  else workspace.revealRange({ startMs, endMs: startMs + durationMs }, null);
}

/** A comment on the first line names the track. */
function trackNameOf(query: string): string {
  const name = /^\s*--\s*(\S.*)/.exec(query)?.[1] ?? query.trim().replace(/\s+/g, " ");
  return abbreviate(name, LONGEST_TRACK_NAME);
}

/** Pins the rows above the timeline. Each keeps its cells as arguments. */
export async function layOnTimeline(
  workspace: Workspace,
  query: string,
  shown: SqlResult,
): Promise<void> {
  const { trace } = workspace;
  const result = shown.truncated ? await trace.sql(query, { limit: MOST_SPANS }) : shown;
  if (result.truncated) {
    throw new Error(
      `A track takes up to ${MOST_SPANS.toLocaleString("en")} rows. Narrow the query.`,
    );
  }
  const spans = result.rows.flatMap((row) => {
    const span = spanOf(result, row);
    const name = typeof row.name === "string" ? row.name : undefined;
    return span ? { ...span, name, args: row } : [];
  });
  workspace.tracks.pinAdded(await trace.addTrack(trackNameOf(query), spans));
  workspace.viewport.showAll();
  workspace.set({ page: "timeline" });
}
