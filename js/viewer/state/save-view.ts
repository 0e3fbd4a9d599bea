/** From a workspace to the plain data that a link holds. */

import type { EventSummary } from "../../engine/types.js";
import type { ViewState } from "./public-types.js";
import type { Workspace } from "./workspace.js";

/** A longer list of tracks is not saved, to keep links short. */
const MAX_SAVED_TRACKS = 64;

/** Where an event is looked for: its start may also be the end of the event before. */
export function middleMs({ startMs, durationMs }: EventSummary): number {
  return startMs + durationMs / 2;
}

function pathsOf({ tracks }: Workspace, ids: Iterable<number>): string[] {
  return [...ids].flatMap((id) => (tracks.isAdded(id) ? [] : tracks.paths.pathOf(id)));
}

function saveTracks(workspace: Workspace, state: ViewState): void {
  const { tracks } = workspace;
  const { anchor } = tracks.scroll;
  const toggled = [...tracks.toggledGroups, ...pathsOf(workspace, tracks.toggledSources)];
  if (tracks.pinned.size > 0) state.pins = pathsOf(workspace, tracks.pinned);
  if (tracks.unfolded.size > 0) state.unfolded = pathsOf(workspace, tracks.unfolded);
  if (toggled.length > 0 && toggled.length <= MAX_SAVED_TRACKS) state.toggled = toggled;
  if (tracks.filter !== "") state.trackFilter = tracks.filter;
  if (anchor) state.scroll = { ...anchor, track: tracks.paths.pathOf(anchor.track) };
}

function saveRange(workspace: Workspace, state: ViewState): void {
  if (!workspace.countedRange) return;
  const { startMs, endMs, tracks: ids } = workspace.countedRange;
  state.selectedRange = { startMs, endMs };
  if (!ids) return;
  const host = workspace.tracks.get(ids[0] ?? -1)?.host ?? null;
  if (host !== null && workspace.tracksOfHost(host)?.join() === ids.join()) {
    state.selectedHost = workspace.tracks.hostName(host);
  }
  if (ids.length <= MAX_SAVED_TRACKS) state.selectedRange.tracks = pathsOf(workspace, ids);
}

function saveSelection(workspace: Workspace, state: ViewState): void {
  const { selection, tracks, drawerTab, drawerOpen, inspectedName } = workspace;
  if (!selection) return;
  saveRange(workspace, state);
  if (selection.kind === "event") {
    const { event } = selection;
    state.selectedEvent = {
      track: tracks.paths.pathOf(event.track),
      row: event.row,
      timeMs: middleMs(event),
    };
    state.selectedEventId = event.id;
  }
  if (drawerTab !== (selection.kind === "event" ? "details" : "statistics"))
    state.drawerTab = drawerTab;
  if (!drawerOpen) state.drawerHidden = true;
  if (workspace.countedRange && inspectedName !== null) state.inspectedName = inspectedName;
}

/** Leaves out whatever has its default value. */
export function saveView(workspace: Workspace): ViewState {
  const { page, tool, toolHost, viewport, tracks, search, marks, clocks } = workspace;
  const choices = workspace.choices.ofPage(page);
  const state: ViewState = {};
  if (page !== workspace.firstPage) state.page = page;
  if (page === "tools" && tool !== null) state.tool = tool;
  if (toolHost !== null) state.host = tracks.hostName(toolHost);
  if (!viewport.showsAll) state.range = viewport.range;
  if (search.text !== "") state.search = search.text;
  if (search.index >= 0) state.hit = search.index + 1;
  if (marks.length > 0) state.marks = marks.map((mark) => ({ ...mark }));
  if (clocks.changes.length > 0) state.clocks = clocks.changes.map((change) => ({ ...change }));
  if (Object.keys(choices).length > 0) state.choices = choices;
  saveTracks(workspace, state);
  saveSelection(workspace, state);
  return state;
}
