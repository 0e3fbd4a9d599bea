/** Moves the selection from one event to another, for the keyboard. */

import type { EventSummary } from "../../engine/types.js";
import type { Workspace } from "../state/workspace.js";
import { listedTracks } from "./layout.js";

/** How many rows to try before giving up on finding an event on screen. */
const MAX_ROWS_TRIED = 200;

function selectedEvent({ selection }: Workspace): EventSummary | null {
  return selection?.kind === "event" ? selection.event : null;
}

/** The rows above or below one, nearest first. Without one to start from, all rows from the top. */
function* rowsFrom(
  workspace: Workspace,
  from: EventSummary | null,
  direction: 1 | -1,
): Generator<[number, number]> {
  const tracks = listedTracks(workspace.tracks);
  const start = tracks.findIndex((track) => track.id === from?.track);
  for (let i = Math.max(0, start); i >= 0 && i < tracks.length; i += direction) {
    const { id = 0, rows = 0 } = tracks[i] ?? {};
    const nearestRow = direction > 0 ? 0 : rows - 1;
    const firstRow = from && i === start ? from.row + direction : nearestRow;
    for (let row = firstRow; row >= 0 && row < rows; row += direction) yield [id, row];
  }
}

/** Selects the nearest event on screen in the rows above or below. */
export async function moveVertically(workspace: Workspace, direction: 1 | -1): Promise<void> {
  const { viewport, trace } = workspace;
  const from = selectedEvent(workspace);
  const timeMs = from ? from.startMs + from.durationMs / 2 : viewport.startMs + viewport.spanMs / 2;
  let tried = 0;
  for (const [track, row] of rowsFrom(workspace, from, from ? direction : 1)) {
    const event = await trace.eventAt({ track, row, timeMs, toleranceMs: viewport.spanMs / 2 });
    if (event) return workspace.selectEvent(event.id, "follow");
    if (++tried === MAX_ROWS_TRIED) return;
  }
}

export async function moveAlongRow(workspace: Workspace, side: "previous" | "next"): Promise<void> {
  if (workspace.selection?.kind !== "event") return moveVertically(workspace, 1);
  const neighbour = workspace.selection.event[side];
  if (neighbour) await workspace.selectEvent(neighbour.id, "follow");
}

export async function followFlow(workspace: Workspace, direction: "in" | "out"): Promise<void> {
  const from = selectedEvent(workspace);
  const flow =
    from &&
    (await workspace.trace.links(from.id)).flows.find((each) => each.direction === direction);
  if (flow) await workspace.selectEvent(flow.event.id, "follow");
}

/** Centres the selection, and fits it if it is centred already. */
export function goToSelection(workspace: Workspace): void {
  const { viewport, selectedRange } = workspace;
  if (!selectedRange) return;
  const event = selectedEvent(workspace);
  if (event) workspace.tracks.expose(event.track, event.row);
  const beforeMs = viewport.startMs;
  viewport.centre((selectedRange.startMs + selectedRange.endMs) / 2);
  if (Math.abs(viewport.startMs - beforeMs) < viewport.spanMs / 100) viewport.fit(selectedRange);
}
