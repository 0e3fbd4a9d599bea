/** Between a workspace and the plain data that a link holds. */

import type { ViewState } from "./public-types.js";
import type { Workspace } from "./workspace.js";

/** A range over more tracks than this is saved as a range over all, to keep links short. */
const MAX_SAVED_TRACKS = 64;

/** Leaves out whatever has its default value. */
export function captureState(workspace: Workspace): ViewState {
  const { page, tool, toolHost, viewport, selection, tracks, search } = workspace;
  const paths = (ids: Iterable<number>): string[] => [...ids].map((id) => tracks.pathOf(id));
  const state: ViewState = {};
  if (page !== "timeline") state.page = page;
  if (page === "tools" && tool !== null) state.tool = tool;
  if (toolHost !== null) state.host = tracks.hostName(toolHost);
  if (!viewport.showsAll) state.range = viewport.range;
  if (tracks.pinned.size > 0) state.pins = paths(tracks.pinned);
  if (search.text !== "") state.search = search.text;
  if (selection?.kind === "event") {
    const { track, row, startMs, durationMs } = selection.event;
    // The middle, because the start may also be the end of the event before.
    state.selectedEvent = { track: tracks.pathOf(track), row, timeMs: startMs + durationMs / 2 };
  } else if (selection) {
    state.selectedRange = { startMs: selection.startMs, endMs: selection.endMs };
    if (selection.tracks && selection.tracks.length <= MAX_SAVED_TRACKS) {
      state.selectedRange.tracks = paths(selection.tracks);
    }
  }
  return state;
}

/** Whatever the state names and the trace lacks is skipped. */
export async function restoreState(workspace: Workspace, state: ViewState): Promise<void> {
  const { trace, tracks, viewport, search } = workspace;
  const { selectedEvent, selectedRange, pins = [] } = state;
  workspace.set({
    page: state.page ?? "timeline",
    tool: state.tool ?? null,
    toolHost: trace.info.hosts.find((host) => host.name === state.host)?.id ?? null,
  });
  viewport.show(state.range ?? viewport.bounds);
  if (search.text !== (state.search ?? "")) workspace.run(search.find(state.search ?? ""));

  const named = [
    ...pins,
    ...(selectedRange?.tracks ?? []),
    ...(selectedEvent ? [selectedEvent.track] : []),
  ];
  if (named.some((path) => !tracks.find(path))) await workspace.derive();
  const ids = (paths: string[]): number[] => paths.flatMap((path) => tracks.find(path)?.id ?? []);
  tracks.setPinned(ids(pins));

  const track = selectedEvent && tracks.find(selectedEvent.track);
  if (track && selectedEvent.row < track.rows) {
    const { row, timeMs } = selectedEvent;
    const event = await trace.eventAt({ track: track.id, row, timeMs, toleranceMs: 1e-6 });
    if (event) return workspace.selectEvent(event.id);
  }
  if (selectedRange)
    workspace.selectRange(selectedRange, selectedRange.tracks && ids(selectedRange.tracks));
  else workspace.clearSelection();
}
