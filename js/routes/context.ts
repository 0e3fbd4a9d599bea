/** What the routes share, and how a request's parameters pick a run and its hosts. */

import type { Trace } from "../engine/index.js";
import { folderLister } from "./logdir/folder.browser.js";
import { RunFinder } from "./logdir/run-finder.js";
import type { Run, RunFile } from "./logdir/runs.js";
import { NoData, Refusal } from "./replies.js";
import { TraceCache } from "./trace-cache.js";
import type { RoutesOptions } from "./types.js";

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

function runNamed(runs: Run[], name: string): Run | undefined {
  return runs.find((run) => run.name === name) ?? runs.find((run) => run.aliases.includes(name));
}

function isOfHost({ host, stem }: RunFile, name: string): boolean {
  return name === host || name === stem;
}

function runLister(logdir: RoutesOptions["logdir"]): () => Promise<Run[]> {
  if (typeof logdir === "string") return folderLister(logdir);
  const finder = new RunFinder();
  return async () => finder.find(typeof logdir === "function" ? await logdir() : logdir);
}

/** What lasts from one request to the next. */
export class SharedState {
  readonly cache: TraceCache;
  /** The tools that the engine offers for some files, by their version. */
  readonly toolsByVersion = new Map<string, string[]>();
  /** Newest first. */
  readonly listRuns: () => Promise<Run[]>;

  constructor(readonly options: RoutesOptions) {
    this.cache = new TraceCache(options.memoryBudgetBytes ?? DEFAULT_BUDGET_BYTES);
    this.listRuns = runLister(options.logdir);
  }
}

/** One request. Its signal fires when the client leaves, and ends the work that is done for it. */
export class Context {
  readonly options: RoutesOptions;
  readonly isOld: boolean;

  constructor(
    readonly shared: SharedState,
    readonly signal: AbortSignal,
  ) {
    this.options = shared.options;
    this.isOld = shared.options.pluginApi === "old";
  }

  useTrace<T>(files: readonly RunFile[], work: (trace: Trace) => Promise<T>): Promise<T> {
    return this.shared.cache.use(files, work, this.signal);
  }

  /** `session_path` and `run_path` only choose among the logdir's runs, and never reach outside. */
  async runs(query: URLSearchParams): Promise<Run[]> {
    const runs = await this.shared.listRuns();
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
    const run = !name && query.get("session_path") ? runs[0] : runNamed(runs, name ?? "");
    if (!run) throw this.#unknown(`No profiles were found for the run "${name ?? ""}".`);
    return run;
  }

  /** Those of the files whose host the request names. Naming none takes them all. */
  pickHosts(files: RunFile[], names: string[]): RunFile[] {
    if (names.length === 0 || names.includes(ALL_HOSTS)) return files;
    const missing = names.find((name) => !files.some((file) => isOfHost(file, name)));
    if (missing !== undefined)
      throw this.#unknown(`The run has no data for the host "${missing}".`);
    return files.filter((file) => names.some((name) => isOfHost(file, name)));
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
