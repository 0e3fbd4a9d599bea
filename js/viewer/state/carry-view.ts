/** Takes the user's place from a run's first hosts to the whole run, where they may have other names and times. */

import type { Host } from "../../engine/types.js";
import { movedView } from "./move-view.js";
import type { ViewState } from "./public-types.js";
import { restoreView } from "./restore-view.js";
import { saveView } from "./save-view.js";
import { HUGE_TRACE_EVENTS, type Workspace } from "./workspace.js";

/** The same host in the whole run, and how much later its events lie there. */
function counterpart(host: Host, whole: Workspace): { host: Host; shiftMs: number } | undefined {
  const { hosts } = whole.trace.info;
  const ofFile = hosts.filter(({ file, recordings }) =>
    [{ file }, ...recordings].some((each) => each.file === host.file),
  );
  const found = ofFile.find(({ name }) => name === host.name) ?? ofFile[0];
  if (!found) return undefined;
  const recording = found.recordings.find(({ file }) => file === host.file);
  return { host: found, shiftMs: (recording?.startMs ?? found.offsetMs) - host.offsetMs };
}

/** `translate` gives nothing for a track that is not to be looked for. */
function renamed(state: ViewState, translate: (path: string) => string | undefined): ViewState {
  const all = (paths?: string[]) => paths?.flatMap((path) => translate(path) ?? []);
  const one = <Place extends { track: string }>(place?: Place): Place | undefined => {
    const track = place && translate(place.track);
    return place && track !== undefined ? { ...place, track } : undefined;
  };
  const { selectedRange: range } = state;
  const tracks = all(range?.tracks);
  return {
    ...state,
    pins: all(state.pins),
    unfolded: all(state.unfolded),
    toggled: all(state.toggled),
    scroll: one(state.scroll),
    selectedEvent: one(state.selectedEvent),
    selectedRange: range && { ...range, tracks: tracks?.length ? tracks : undefined },
  };
}

/** It goes by one of the file's own tracks, as the whole run has yet to derive any. */
function scrollOf({ tracks }: Workspace, isAtTopOfWhole: boolean): ViewState["scroll"] {
  const { anchor } = tracks.scroll;
  if (!anchor && isAtTopOfWhole) return undefined;
  const { drawn } = tracks;
  const place = drawn.findIndex(({ id }) => id === anchor?.track);
  const own = drawn.find((track, i) => i >= place && !track.derived && tracks.isListed(track));
  return own && { track: tracks.paths.pathOf(own.id), offsetPixels: anchor?.offsetPixels ?? 0 };
}

export async function carryView(preview: Workspace, whole: Workspace): Promise<void> {
  const shown = preview.trace.info.hosts;
  const counterparts = shown.map((host) => counterpart(host, whole));
  const [first] = counterparts;
  const state = saveView(preview);
  whole.set({ dragMode: preview.dragMode });
  if (!first || Object.keys(state).length === 0) return;

  const waitsToDerive = whole.trace.info.events >= HUGE_TRACE_EVENTS;
  const translate = (path: string): string | undefined => {
    const track = preview.tracks.get(preview.tracks.paths.idOf(path) ?? -1);
    if (track?.derived && waitsToDerive) return undefined;
    const place = shown.findIndex(({ name }) => `${path}|`.startsWith(`${name}|`));
    const name = counterparts[place]?.host.name;
    return name === undefined ? undefined : name + path.slice(shown[place]?.name.length);
  };
  // The other hosts have hits too, so the hits are numbered anew.
  const place = { ...state, hit: undefined, scroll: scrollOf(preview, first.host.id === 0) };
  await restoreView(whole, renamed(movedView(place, first.shiftMs), translate));
}
