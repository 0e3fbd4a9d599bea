/** The values that `<trace-lane>` takes and gives. */

import type { OpenOptions, Source } from "../../engine/api.js";
import type { EventDetails, TimeRange } from "../../engine/types.js";

export const PAGES = ["timeline", "overview", "tools", "hosts", "compare"] as const;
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
}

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
