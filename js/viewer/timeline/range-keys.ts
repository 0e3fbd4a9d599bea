/** Selects a range on some tracks, for the keyboard. Each starts from the selected event or range. */

import type { Workspace } from "../state/workspace.js";
import { listedTracks } from "./layout.js";

/** The share of the view that one press adds to a range. */
const WIDENING_SHARE = 0.05;

function selectedTracks({ selection }: Workspace): readonly number[] | undefined {
  return selection?.kind === "event" ? [selection.event.track] : selection?.tracks;
}

/** With nothing selected, it takes the view on the first track. */
export function selectOnOwnTracks(workspace: Workspace): void {
  const first = listedTracks(workspace.tracks)
    .slice(0, 1)
    .map(({ id }) => id);
  workspace.selectRange(
    workspace.selectedRange ?? workspace.viewport.range,
    selectedTracks(workspace) ?? first,
  );
}

export function addTrackToRange(workspace: Workspace, side: "above" | "below"): void {
  const chosen = selectedTracks(workspace);
  if (!chosen || !workspace.selectedRange) return selectOnOwnTracks(workspace);
  const listed = listedTracks(workspace.tracks).map(({ id }) => id);
  if (side === "above") listed.reverse();
  const added = listed[listed.findLastIndex((id) => chosen.includes(id)) + 1];
  workspace.selectRange(workspace.selectedRange, added === undefined ? chosen : [...chosen, added]);
  if (added !== undefined) workspace.tracks.expose(added, 0);
}

export function widenRange(workspace: Workspace, side: "earlier" | "later"): void {
  const { selectedRange, viewport } = workspace;
  if (!selectedRange) return selectOnOwnTracks(workspace);
  const byMs = viewport.spanMs * WIDENING_SHARE;
  let { startMs, endMs } = selectedRange;
  if (side === "earlier") startMs = Math.max(viewport.bounds.startMs, startMs - byMs);
  else endMs = Math.min(viewport.bounds.endMs, endMs + byMs);
  workspace.selectRange({ startMs, endMs }, selectedTracks(workspace));
}
