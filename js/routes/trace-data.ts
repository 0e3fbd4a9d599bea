/** The trace viewer's requests. The engine writes the answers; see core/export/plugin_trace.h. */

import type { ExportOptions } from "../engine/index.js";
import { ALL_HOSTS, type Context, hostNames, numberParameter } from "./context.js";
import { exportBody } from "./export-body.js";
import { type Run, timelinesOf } from "./logdir/runs.js";
import { dataReply, NoData, Refusal } from "./replies.js";
import { storedJson } from "./stored/results.js";
import type { Tag } from "./tools.js";

const DEFAULT_RESOLUTION = 8000;

/** The formats of core/rpc/export_calls.cc, which are not part of the public API. */
type PluginExport =
  | { format: "plugin-whole" }
  | { format: "plugin-window"; startMs?: number; endMs?: number; resolution?: number }
  | { format: "plugin-search"; prefix: string }
  | { format: "plugin-detail"; name: string; startMs: number; durationMs: number; id?: number };

function streamingExport(query: URLSearchParams): PluginExport {
  const startMs = numberParameter(query, "start_time_ms");
  const name = query.get("event_name");
  if (name) {
    const durationMs = numberParameter(query, "duration_ms") ?? 0;
    const id = numberParameter(query, "unique_id");
    return { format: "plugin-detail", name, startMs: startMs ?? 0, durationMs, id };
  }
  const prefix = query.get("search_prefix");
  if (prefix) return { format: "plugin-search", prefix };

  // For both of these, 0 means no limit.
  const endMs = numberParameter(query, "end_time_ms") || undefined;
  const resolution = Math.trunc(numberParameter(query, "resolution") ?? DEFAULT_RESOLUTION);
  return { format: "plugin-window", startMs, endMs, resolution: resolution || undefined };
}

async function forward(context: Context, run: Run, query: URLSearchParams) {
  const { signal } = context;
  const { capture, analysisService: target = "" } = context.options;
  const parameters: Record<string, string> = { resolution: String(DEFAULT_RESOLUTION) };
  for (const name of ["resolution", "start_time_ms", "end_time_ms"]) {
    if (numberParameter(query, name) !== undefined) parameters[name] = query.get(name)!;
  }
  const [host, ...more] = hostNames(query, { allowList: true }).filter((h) => h !== ALL_HOSTS);
  try {
    const request = { target, run: run.name, tool: "trace_viewer", parameters, signal };
    const { data } = await capture!.toolData({ ...request, host: more.length ? undefined : host });
    return dataReply(data as Uint8Array<ArrayBuffer>);
  } catch (error) {
    throw new Refusal(502, (error as Error).message);
  }
}

export async function traceData(context: Context, tag: Tag, query: URLSearchParams) {
  if (query.get("format") === "pb") {
    throw new Refusal(400, "format=pb is not served. Ask without it, for JSON.");
  }
  const run = await context.run(query);
  const hosts = hostNames(query, { allowList: true });
  const streaming = tag.suffix.includes("@");
  if (streaming && context.options.analysisService) return forward(context, run, query);
  if (tag.suffix.includes("#")) {
    const stored = run.files.filter(({ kind }) => kind === "json");
    const [file, ...more] = context.pickHosts(stored, hosts);
    if (!file || more.length > 0) throw new NoData();
    return storedJson(file);
  }

  const request: PluginExport = streaming ? streamingExport(query) : { format: "plugin-whole" };
  const files = context.pickHosts(timelinesOf(run), hosts);
  if (files.length === 0) throw new NoData();
  const options = request as unknown as ExportOptions;
  return dataReply(await exportBody(context.shared.cache, files, options, context.signal));
}
