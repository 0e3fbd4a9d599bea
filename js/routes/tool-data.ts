/** The routes `data` and `data_csv`. */

import type { ToolOptions } from "../engine/index.js";
import { ALL_HOSTS, type Context, hostNames } from "./context.js";
import { resultsOf, type Run, timelinesOf } from "./logdir/runs.js";
import { PROGRAM_TOOLS, programData } from "./programs.js";
import { CSV_TYPE, dataReply, NoData, Refusal } from "./replies.js";
import { storedCsv, storedJson } from "./stored/results.js";
import { parseTag, type Tag, TRACE_VIEWER, usesStored } from "./tools.js";
import { traceData } from "./trace-data.js";

type Format = "json" | "csv";

function storedResult(context: Context, run: Run, tag: Tag, query: URLSearchParams) {
  const results = resultsOf(run, tag.tool);
  const names = hostNames(query);
  // Old runs of several hosts store their combined result under this name.
  const combined = results.find(({ host }) => host === ALL_HOSTS);
  if (combined && names.every((name) => name === ALL_HOSTS)) return combined;
  const files = context.pickHosts(results, names);
  if (files.some(({ host }) => host !== files[0]?.host)) {
    throw new Refusal(500, "Stored results cannot be combined. Name one host.");
  }
  return files[0]!;
}

async function toolData(context: Context, query: URLSearchParams, format: Format) {
  const run = await context.run(query);
  const tag = parseTag(query);
  if (await usesStored(context, run, tag)) {
    const file = storedResult(context, run, tag, query);
    return format === "csv" ? dataReply(await storedCsv(file), CSV_TYPE) : storedJson(file);
  }

  if (PROGRAM_TOOLS.includes(tag.tool)) {
    if (format === "csv") throw new Refusal(400, "A program is not a table.");
    return programData(context, run, tag.tool, query);
  }

  const files = context.pickHosts(timelinesOf(run), hostNames(query));
  if (files.length === 0) throw new NoData();
  const { signal } = context;
  return context.useTrace(files, async (trace) => {
    const tool = (await trace.tools({ signal })).find(({ name }) => name === tag.tool);
    if (!tool?.available) throw new NoData(tool?.reason ?? "");
    const options = {
      groupBy: query.get("group_by") || undefined,
      forFrontEnd: true,
      signal,
    } as ToolOptions;
    return format === "csv"
      ? dataReply(await trace.toolCsv(tool.name, options), CSV_TYPE)
      : dataReply(JSON.stringify(await trace.tool(tool.name, options)));
  });
}

export async function data(context: Context, query: URLSearchParams) {
  const tag = parseTag(query);
  if (tag.tool === TRACE_VIEWER) return traceData(context, tag, query);
  return toolData(context, query, /\bout:csv\b/.test(query.get("tqx") ?? "") ? "csv" : "json");
}

export async function dataCsv(context: Context, query: URLSearchParams) {
  if (parseTag(query).tool === TRACE_VIEWER) throw new Refusal(400, "A trace is not a table.");
  const reply = await toolData(context, query, "csv");
  const parts = [query.get("tag"), query.get("run"), query.get("host")?.replace(/.*-/s, "")];
  const name = parts
    .filter(Boolean)
    .join("_")
    .replace(/[^\w-]/g, "_");
  reply.headers.set("Content-Disposition", `attachment; filename="${name}.csv"`);
  return reply;
}
