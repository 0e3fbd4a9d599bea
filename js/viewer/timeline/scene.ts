import type { TimeRange } from "../../engine/types.js";
import type { Workspace } from "../state/workspace.js";
import type { Surface } from "../ui/surface.js";
import type { Theme } from "../ui/theme.js";
import type { Frame } from "./frame.js";
import type { Ticks } from "./ticks.js";
import type { ViewCache } from "./view-cache.js";

/** A drag that is under way. Without `tracks` it spans them all. */
export interface Sweep extends TimeRange {
  tracks?: readonly number[];
}

/** What one paint of the timeline draws from. */
export interface Scene {
  surface: Surface;
  frame: Frame;
  ticks: Ticks;
  cache: ViewCache;
  theme: Theme;
  workspace: Workspace;
  sweep: Sweep | null;
}
