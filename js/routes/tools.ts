/** Which tools a run offers, for which hosts, and where the data of each comes from. */

import type { Trace } from "../engine/index.js";
import { ALL_HOSTS, type Context } from "./context.js";
import { modulesOf, resultsOf, type Run, type RunFile, timelinesOf } from "./logdir/runs.js";
import { PROGRAM_TOOLS } from "./programs.js";
import { versionOf } from "./trace-cache.js";

export const TRACE_VIEWER = "trace_viewer";

/** The order of the plugin's menu. Other tools follow by name. */
const MENU = [
  "overview_page",
  `${TRACE_VIEWER}@`,
  "graph_viewer",
  "op_profile",
  "input_pipeline_analyzer",
  "kernel_stats",
  "memory_profile",
  "memory_viewer",
  "roofline_model",
  "framework_op_stats",
  "hlo_stats",
];
/** What the current plugin can show. Other tools are served, but not listed. */
const WITH_PAGE = [...MENU, "pod_viewer"];
const ONLY_COMBINED = ["overview_page", "pod_viewer"];
const ALSO_COMBINED = ["input_pipeline_analyzer", "framework_op_stats", "kernel_stats"];
const OLD_OP_STATS = "tensorflow_stats";

export interface Tag {
  tool: string;
  /** `#` asks for the stored file, `^` for a computed result, and `@` for the streaming trace. */
  suffix: string;
}

export function parseTag(query: URLSearchParams): Tag {
  const tag = query.get("tag") ?? "";
  const name = tag.replace(/[#@^]+$/, "");
  return {
    tool: name === OLD_OP_STATS ? "framework_op_stats" : name,
    suffix: tag.slice(name.length),
  };
}

/** What the engine can compute. Like the plugin, it judges a run by its first host. */
async function computedTools(context: Context, run: Run): Promise<string[]> {
  const timelines = timelinesOf(run);
  const files = timelines.filter(({ host }) => host === timelines[0]!.host);
  if (files.length === 0) return [];
  const version = versionOf(files);
  const known = context.shared.toolsByVersion.get(version);
  if (known) return known;
  // An unreadable profile lists no tools, and its trace request says why.
  const { signal } = context;
  const listNames = async (trace: Trace): Promise<string[]> => [
    ...(await trace.tools({ signal })).filter((tool) => tool.available).map((tool) => tool.name),
    ...(trace.info.programs > 0 && !context.isOld ? PROGRAM_TOOLS : []),
  ];
  const names = await context.useTrace(files, listNames).catch(() => null);
  signal.throwIfAborted();
  if (names) context.shared.toolsByVersion.set(version, names);
  return names ?? [];
}

/** A stored result knows more than an old trace does, but no more than the XSpace it came from. */
export async function usesStored(context: Context, run: Run, tag: Tag): Promise<boolean> {
  if (tag.suffix.includes("^") || resultsOf(run, tag.tool).length === 0) return false;
  if (tag.suffix.includes("#") || timelinesOf(run)[0]?.kind !== "xspace") return true;
  return !(await computedTools(context, run)).includes(tag.tool);
}

/** The files whose hosts the trace viewer can show. */
export function traceFiles({ options }: Context, run: Run): RunFile[] {
  const remote = options.analysisService ? run.files.filter(({ kind }) => kind === "remote") : [];
  return [...timelinesOf(run), ...remote];
}

async function oldTag(context: Context, run: Run, tool: string): Promise<string> {
  const isGzip =
    (await usesStored(context, run, { tool, suffix: "" })) &&
    resultsOf(run, tool).every(({ path }) => path.endsWith(".json.gz"));
  return (tool === "framework_op_stats" ? OLD_OP_STATS : tool) + (isGzip ? "#" : "");
}

export async function listTags(context: Context, run: Run): Promise<string[]> {
  const stored = run.files.flatMap(({ tool }) => tool ?? []);
  const ofModules = modulesOf(run).length > 0 && !context.isOld ? PROGRAM_TOOLS : [];
  let tags = [...new Set([...(await computedTools(context, run)), ...stored, ...ofModules])];
  if (context.isOld) tags = await Promise.all(tags.map((tool) => oldTag(context, run, tool)));
  else tags = tags.filter((tag) => WITH_PAGE.includes(tag));
  if (traceFiles(context, run).length > 0) tags.push(`${TRACE_VIEWER}@`);

  const menu = context.isOld ? MENU.slice(0, 1) : MENU;
  const rank = (tag: string) => (menu.includes(tag) ? menu.indexOf(tag) : menu.length);
  return tags.sort().sort((a, b) => rank(a) - rank(b));
}

export async function listHosts(context: Context, run: Run, tag: Tag): Promise<string[]> {
  const hostsOf = (files: RunFile[]) => [...new Set(files.map(({ host }) => host))].sort();
  if (tag.tool === TRACE_VIEWER) return hostsOf(traceFiles(context, run));
  if (await usesStored(context, run, tag)) return hostsOf(resultsOf(run, tag.tool));
  const hosts = hostsOf(timelinesOf(run));
  if (hosts.length < 2) return hosts;
  if (ONLY_COMBINED.includes(tag.tool)) return [ALL_HOSTS];
  return ALSO_COMBINED.includes(tag.tool) ? [ALL_HOSTS, ...hosts] : hosts;
}
