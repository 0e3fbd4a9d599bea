/** The values that `<trace-lane>` takes and gives. */

import type { OpenOptions, Source } from "../../engine/api.js";
import type { EventDetails, TimeRange } from "../../engine/types.js";

export const PAGES = [
  "timeline",
  "overview",
  "tools",
  "hosts",
  "compare",
  "query",
  "programs",
  "memory",
] as const;
export type Page = (typeof PAGES)[number];

export type ThemeName = "light" | "dark" | "auto";

export type Selection =
  | { kind: "event"; event: EventDetails }
  /** Without `tracks`, a range covers every track of the file. */
  | ({ kind: "range"; tracks?: readonly number[] } & TimeRange);

/** What the user is looking at, as plain data. Tracks go by path and events by place, since ids may change. */
export interface ViewState {
  page?: Page;
  /** The tool on the Tools page, and the name of the host that it is for. */
  tool?: string;
  host?: string;
  range?: TimeRange;
  selectedEvent?: { track: string; row: number; timeMs: number };
  selectedRange?: TimeRange & { tracks?: string[] };
  pins?: string[];
  search?: string;
  /** Which hit of the search is selected, from 1. */
  hit?: number;
  /** Tells the selected event from others at its place. It is used only if it names one of them. */
  selectedEventId?: number;
  /** The selected range covers all tracks of this host. */
  selectedHost?: string;
  drawerTab?: DrawerTab;
  drawerHidden?: boolean;
  /** The name on the Durations tab of a range. */
  inspectedName?: string;
  trackFilter?: string;
  /** The groups, and the tracks with derived ones, that are not open or shut as they start out. */
  toggled?: string[];
  /** The deep tracks that show all their rows. */
  unfolded?: string[];
  /** A track on screen, and how far its top is below that of the scrolled area. */
  scroll?: { track: string; offsetPixels: number };
  marks?: Mark[];
  /** What was done to the hosts' clocks, in order. */
  clocks?: ClockChange[];
  /** What was chosen on the page, such as a table's order and filter. */
  choices?: Record<string, string>;
}

export const DRAWER_TABS = ["details", "statistics", "flame", "durations"] as const;
export type DrawerTab = (typeof DRAWER_TABS)[number];

export interface Mark extends TimeRange {
  /** A mark that is not kept gives way to the next one. */
  kept: boolean;
}

/** An `Alignment`, with its host by name. */
export type ClockChange =
  | { method: "wall-clock" | "collectives" }
  | { method: "step"; step: string }
  | { method: "manual"; host: string; offsetMs: number };

export interface LoadOptions extends Omit<OpenOptions, "signal" | "onProgress"> {
  /** Shown in the top bar. The file's name by default. */
  title?: string;
  /** The view to start in. */
  state?: ViewState;
}

/** A profile that the Compare page offers. */
export interface NamedProfile {
  title: string;
  source: Source;
}
