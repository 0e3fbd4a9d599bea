import type { Scope } from "../../engine/types.js";

/** To the picosecond, and never with a float's stray digits. */
const exact = (ms = 0): number => Number(ms.toFixed(9));

/** The events that a selected range counts, as SQL. */
export function rangeQuery({ startMs, endMs, tracks }: Scope): string {
  const onTracks = tracks ? `\n  AND track_id IN (${tracks.join(", ")})` : "";
  return `SELECT name, track, start_ms, duration_ms, self_ms, step, id
FROM events
WHERE end_ms >= ${exact(startMs)} AND start_ms <= ${exact(endMs)}${onTracks}
  AND track_id NOT IN (SELECT id FROM tracks WHERE kind IN ('counter', 'flow'))
ORDER BY duration_ms DESC`;
}
