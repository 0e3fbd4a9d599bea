import type { CaptureClient } from "../capture/types.js";

export interface LogdirFile {
  /** Relative to the logdir, with `/`: for example `plugins/profile/run1/host0.xplane.pb`. */
  path: string;
  /** A string is a URL, or in Node a path. */
  data: Blob | URL | string;
  /** With these, a file that changes is read again. The size also plans the memory budget. */
  sizeBytes?: number;
  modifiedMs?: number;
}

export type PluginApi = "current" | "old";

export interface RoutesOptions {
  /** The logdir's files, a function that lists them for each request, or in Node its path. */
  logdir: readonly LogdirFile[] | (() => Promise<readonly LogdirFile[]>) | string;
  /** Which shapes to answer in, where the plugin's versions differ. `current` by default. */
  pluginApi?: PluginApi;
  /** How much the open traces may take together. 2 GiB by default. */
  memoryBudgetBytes?: number;
  /** Serves `capture_profile` and `analysisService`. */
  capture?: Pick<CaptureClient, "start" | "toolData">;
  /** The address of a `ProfileAnalysis` service that answers streaming requests in our place. */
  analysisService?: string;
}

export interface CacheStatistics {
  openTraces: number;
  memoryBytes: number;
  peakMemoryBytes: number;
  /** How often a trace was read. */
  loads: number;
}

export interface Routes {
  /** Answers `/data/plugin/profile/ROUTE` under any prefix, and `/ROUTE`. */
  fetch(request: Request): Promise<Response>;
  cacheStatistics(): CacheStatistics;
  /** Closes the open traces. */
  close(): Promise<void>;
}
