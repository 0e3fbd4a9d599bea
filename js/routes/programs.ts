/** `module_list`, and the tools `graph_viewer` and `memory_viewer`. */

import { messageOf } from "../engine/errors.js";
import type { Trace } from "../engine/index.js";
import { WorkerTrace } from "../engine/trace.js";
import { type Context, hostNames, isTrue, numberParameter } from "./context.js";
import { dotOf, pageOf } from "./graph-formats.js";
import { modulesOf, type Run, type RunFile, timelinesOf } from "./logdir/runs.js";
import { dataReply, NoData, Refusal, textReply } from "./replies.js";

export const PROGRAM_TOOLS = ["graph_viewer", "memory_viewer"];

/** Every host of a job runs the same programs, so one is enough. */
function xspacesOf(context: Context, run: Run, hosts: string[] = []): RunFile[] {
  const files = context.pickHosts(timelinesOf(run), hosts).filter(({ kind }) => kind === "xspace");
  return files.filter(({ host }) => host === files[0]?.host);
}

export async function listModules(context: Context, run: Run): Promise<string[]> {
  const files = xspacesOf(context, run);
  const options = { columns: ["name"], where: { has_text: true }, signal: context.signal };
  // A profile that cannot be read has none, and its trace request says why.
  const table =
    files.length === 0
      ? null
      : await context
          .useTrace(files, (trace) => trace.table("programs", options))
          .catch(() => null);
  const names = [
    ...(table?.rows.map(({ name }) => String(name)) ?? []),
    ...modulesOf(run).map(({ host }) => host),
  ];
  return [...new Set(names)];
}

function useProgram<Result>(
  context: Context,
  run: Run,
  query: URLSearchParams,
  work: (trace: Trace, program: string | undefined) => Promise<Result>,
): Promise<Result> {
  const program = query.get("module_name") || query.get("program_id") || undefined;
  const modules = modulesOf(run);
  const own =
    modules.find(({ host }) => host === program) ??
    modules.find(({ host }) => host.endsWith(`(${program})`));
  if (own) return context.useTrace([own], (trace) => work(trace, undefined));
  const xspaces = xspacesOf(context, run, hostNames(query));
  if (xspaces.length + modules.length === 0) throw new NoData("The run has no compiled programs.");
  return context.useTrace(xspaces.length > 0 ? xspaces : modules, (trace) => work(trace, program));
}

/** Members of tuples are looked through, since they never run. */
async function adjacentNames(
  trace: Trace,
  program: string,
  names: string[],
  side: "operands" | "users",
): Promise<string[]> {
  const found: string[] = [];
  const seen = new Set<string>();
  for (const waiting = names.toReversed(); waiting.length > 0;) {
    const instruction = waiting.pop()!;
    if (!instruction.startsWith("get-tuple-element")) found.push(instruction);
    else if (!seen.has(instruction))
      waiting.push(...(await trace.instruction({ program, instruction }))[side].toReversed());
    seen.add(instruction);
  }
  return found;
}

async function graphData(
  trace: Trace,
  program: string | undefined,
  query: URLSearchParams,
  signal: AbortSignal,
): Promise<Response> {
  const type = query.get("type");
  if (type === "pb")
    return dataReply(
      new Uint8Array(await trace.programBytes({ program })),
      "application/octet-stream",
    );
  if (type === "short_txt" || type === "long_txt") {
    const metadata = type === "long_txt" || isTrue(query, "show_metadata");
    const { lines } = await trace.programText({ program, metadata, signal });
    return textReply(lines.map(({ text }) => `${text}\n`).join(""));
  }
  if (type !== "graph" && type !== "adj_nodes" && type !== "custom_call") {
    throw new Error("type must be graph, adj_nodes, short_txt, long_txt, pb or custom_call.");
  }
  const instruction = query.get("node_name");
  if (!instruction) throw new Error("node_name is missing.");
  if (type === "graph") {
    const distance = numberParameter(query, "graph_width");
    const graph = await trace.programGraph({
      program,
      instruction,
      distance,
      openFusions: !isTrue(query, "merge_fusion"),
      signal,
    });
    return query.get("format") === "dot" ? textReply(dotOf(graph)) : pageOf(graph);
  }
  const found = await trace.instruction({ program, instruction, signal });
  if (type === "custom_call") return textReply(found.backendConfig);
  return Response.json({
    operand_names: await adjacentNames(trace, found.program, found.operands, "operands"),
    consumer_names: await adjacentNames(trace, found.program, found.users, "users"),
  });
}

export async function programData(
  context: Context,
  run: Run,
  tool: string,
  query: URLSearchParams,
): Promise<Response> {
  const { signal } = context;
  if (tool === "memory_viewer") {
    const memorySpace = numberParameter(query, "memory_space");
    return useProgram(context, run, query, async (trace, program) =>
      Response.json(await WorkerTrace.memoryViewer(trace, { program, memorySpace, signal })),
    );
  }
  // The plugin passes this tool's failures on.
  return useProgram(context, run, query, (trace, program) =>
    graphData(trace, program, query, signal).catch((error: unknown) => {
      throw new Refusal(500, messageOf(error));
    }),
  );
}
