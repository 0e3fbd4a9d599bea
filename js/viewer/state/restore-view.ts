/** From the plain data that a link holds to a workspace. Whatever it names and the trace lacks is skipped. */

import type { EventDetails } from "../../engine/types.js";
import { placeOf } from "./former-tools.js";
import type { DrawerTab, ViewState } from "./public-types.js";
import { middleMs } from "./save-view.js";
import { HUGE_TRACE_EVENTS, type RangeSelection, type Workspace } from "./workspace.js";

const PLACE_TOLERANCE_MS = 1e-6;

/** The state that each workspace was last sent to. A restore that has been overtaken gives up. */
const latestStates = new WeakMap<Workspace, ViewState>();

function idsOf({ tracks }: Workspace, paths: readonly string[] = []): number[] {
  return paths.flatMap((path) => tracks.paths.idOf(path) ?? []);
}

function hostNamed({ trace }: Workspace, name: string | undefined): number | null {
  return trace.info.hosts.find((host) => host.name === name)?.id ?? null;
}

/** Hits are counted over derived tracks too, and a path that is not known yet may be of one. */
function needsDerivedTracks(workspace: Workspace, state: ViewState): boolean {
  const { pins = [], unfolded = [], selectedRange, selectedEvent, scroll } = state;
  const paths = [
    pins,
    unfolded,
    selectedRange?.tracks ?? [],
    selectedEvent?.track ?? [],
    scroll?.track ?? [],
  ].flat();
  const countsHits = state.hit !== undefined && workspace.trace.info.events < HUGE_TRACE_EVENTS;
  return countsHits || idsOf(workspace, paths).length < paths.length;
}

async function findEvent(
  { trace, tracks }: Workspace,
  { selectedEvent, selectedEventId }: ViewState,
): Promise<EventDetails | null> {
  if (!selectedEvent) return null;
  const { row, timeMs } = selectedEvent;
  const track = tracks.get(tracks.paths.idOf(selectedEvent.track) ?? -1);
  if (!track || row >= track.rows) return null;
  // The id may be that of another event by now, or of none.
  const byId =
    selectedEventId === undefined ? null : await trace.event(selectedEventId).catch(() => null);
  if (
    byId?.track === track.id &&
    byId.row === row &&
    Math.abs(middleMs(byId) - timeMs) <= PLACE_TOLERANCE_MS
  ) {
    return byId;
  }
  const byPlace = await trace.eventAt({
    track: track.id,
    row,
    timeMs,
    toleranceMs: PLACE_TOLERANCE_MS,
  });
  return byPlace && trace.event(byPlace.id);
}

function findRange(workspace: Workspace, state: ViewState): RangeSelection | null {
  if (!state.selectedRange) return null;
  const { startMs, endMs, tracks: paths } = state.selectedRange;
  const tracks = paths
    ? idsOf(workspace, paths)
    : workspace.tracksOfHost(hostNamed(workspace, state.selectedHost));
  return { kind: "range", startMs, endMs, ...(tracks && { tracks }) };
}

function restoreTracks(
  workspace: Workspace,
  { pins, unfolded, toggled, trackFilter, scroll }: ViewState,
): void {
  const { tracks } = workspace;
  const anchorTrack = scroll && tracks.paths.idOf(scroll.track);
  tracks.scroll.moveTo(
    scroll && anchorTrack !== undefined ? { ...scroll, track: anchorTrack } : null,
  );
  tracks.setFilter(trackFilter ?? "");
  tracks.arrange({
    pinned: new Set(idsOf(workspace, pins)),
    unfolded: new Set(idsOf(workspace, unfolded)),
    toggledGroups: new Set(toggled?.filter((key) => tracks.paths.idOf(key) === undefined)),
    toggledSources: new Set(idsOf(workspace, toggled)),
  });
}

/** A selection that was on screen is again, also in a smaller window. One that was scrolled away stays so. */
function exposeSelection({ tracks, selection }: Workspace, { trackFilter }: ViewState): void {
  const { anchor } = tracks.scroll;
  const place =
    selection?.kind === "event" ? selection.event : { track: selection?.tracks?.[0] ?? -1, row: 0 };
  const track = tracks.get(place.track);
  if (!track || (trackFilter !== undefined && !tracks.matchesFilter(track))) return;
  if (anchor === null || (selection?.kind === "event" && anchor.track === track.id)) {
    tracks.expose(track.id, place.row);
  }
}

function restoreDrawer(workspace: Workspace, state: ViewState): void {
  workspace.set({ inspectedName: state.inspectedName ?? workspace.inspectedName });
  const tabs: readonly (DrawerTab | undefined)[] = workspace.drawerTabs;
  const drawerTab = tabs.includes(state.drawerTab) ? state.drawerTab : tabs[0];
  workspace.set({ drawerTab: drawerTab ?? "details", drawerOpen: !state.drawerHidden });
}

export async function restoreView(workspace: Workspace, state: ViewState): Promise<void> {
  const { viewport, search, choices, clocks } = workspace;
  const { page, tool } = placeOf({ ...state, page: state.page ?? workspace.firstPage });
  latestStates.set(workspace, state);
  const isOvertaken = (): boolean => latestStates.get(workspace) !== state;

  workspace.set({ page, tool, toolHost: hostNamed(workspace, state.host) });
  choices.replacePage(page, state.choices ?? {});
  if (state.clocks ?? clocks.changes[0]) await workspace.setClocks(state.clocks ?? []);
  if (isOvertaken()) return;
  viewport.show(state.range ?? viewport.bounds);
  workspace.set({ marks: state.marks ?? [] });

  if (needsDerivedTracks(workspace, state)) await workspace.derive();
  const event = await findEvent(workspace, state);
  if (isOvertaken()) return;
  restoreTracks(workspace, state);
  workspace.run(search.find(state.search ?? "", (state.hit ?? 0) - 1));
  workspace.select(event, findRange(workspace, state));
  restoreDrawer(workspace, state);
  exposeSelection(workspace, state);
}
