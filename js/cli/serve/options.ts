import type { PluginApi } from "../../routes/index.js";

export const DEFAULT_PORT = 8468;

/** The flags of `tracelane serve`. */
export interface ServeOptions {
  host: string;
  port?: number;
  /** Starts and ends with a slash. */
  basePath: string;
  allowHost?: string[];
  allowTarget?: string[];
  remoteLogdir?: string;
  capture: boolean;
  pluginApi: PluginApi;
  analysisService?: string;
  memoryBudgetMib: number;
  /** Where the page's profiles are decoded. */
  engine: "auto" | "server" | "page";
}
