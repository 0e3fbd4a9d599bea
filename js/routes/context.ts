/** What the routes share, and how a request's parameters pick a run and its hosts. */

import { folderLister } from "./logdir/disk.browser.js";
import { groupRuns, type Run, type RunFile } from "./logdir/runs.js";
import { NoData, Refusal } from "./replies.js";
import { TraceCache } from "./trace-cache.js";
import type { LogdirFile, RoutesOptions } from "./types.js";

export const ALL_HOSTS = "ALL_HOSTS";
const DEFAULT_BUDGET_BYTES = 2 ** 31;

export function numberParameter(query: URLSearchParams, name: string): number | undefined {
  const text = query.get(name)?.trim();
  if (!text) return undefined;
  if (!Number.isFinite(Number(text))) throw new NoData(`${name} is not a number.`);
  return Number(text);
}

export function isTrue(query: URLSearchParams, name: string): boolean {
  return query.get(name)?.toLowerCase() === "true";
}

export class Context {
  readonly cache: TraceCache;
  readonly isOld: boolean;
  /** The tools that the engine offers for some files, by their version. */
  readonly toolsByVersion = new Map<string, string[]>();
  readonly #list: () => Promise<readonly LogdirFile[]>;

  constructor(readonly options: RoutesOptions) {
    const { logdir } = options;
    this.cache = new TraceCache(options.memoryBudgetBytes ?? DEFAULT_BUDGET_BYTES);
    this.isOld = options.pluginApi === "old";
    if (typeof logdir === "string") this.#list = folderLister(logdir);
    else this.#list = typeof logdir === "function" ? logdir : () => Promise.resolve(logdir);
  }

  /** `session_path` and `run_path` only choose among the logdir's runs, and never reach outside. */
  async runs(query: URLSearchParams): Promise<Run[]> {
    const runs = groupRuns(await this.#list());
    const session = query.get("session_path");
    const path = (session || query.get("run_path"))?.replace(/\/+$/, "");
    if (!path) return runs;
    const { logdir } = this.options;
    const root = typeof logdir === "string" ? logdir.replace(/\/+$/, "") : "";
    const isChosen = (folder: string) => [folder, `${root}/${folder}`].includes(path);
    return runs
      .filter(({ folder }) => isChosen(session ? folder : folder.replace(/\/?[^/]*$/, "")))
      .map((run) => ({ ...run, name: run.name.replace(/.*\//, "") }));
  }

  async run(query: URLSearchParams): Promise<Run> {
    const runs = await this.runs(query);
    const name = query.get("run")?.replace(/\/+$/, "");
    const run = !name && query.get("session_path") ? runs[0] : runs.find((r) => r.name === name);
    if (!run) throw this.#unknown(`No profiles were found for the run "${name ?? ""}".`);
    return run;
  }

  /** Those of the files whose host the request names. Naming none takes them all. */
  pickHosts(files: RunFile[], names: string[]): RunFile[] {
    if (names.length === 0 || names.includes(ALL_HOSTS)) return files;
    const missing = names.find((name) => !files.some(({ host }) => host === name));
    if (missing !== undefined)
      throw this.#unknown(`The run has no data for the host "${missing}".`);
    return files.filter(({ host }) => names.includes(host));
  }

  #unknown(message: string): Error {
    return this.isOld ? new NoData(message) : new Refusal(500, message);
  }
}

/** Old clients end a host's name with a dot, and the current viewer says "none" for no host. */
export function hostNames(query: URLSearchParams, { allowList = false } = {}): string[] {
  const list = allowList ? query.get("hosts") : null;
  const names = list && list !== "none" ? list.split(",") : [query.get("host") ?? ""];
  return names.map((name) => name.replace(/\.+$/, "")).filter(Boolean);
}
