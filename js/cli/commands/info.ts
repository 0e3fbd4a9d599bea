import type { Command } from "commander";
import type { Step, ToolAvailability, TraceInfo } from "../../engine/index.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { print, printJson } from "../report.js";
import { type Column, formatCount, formatDuration, safeText, textTable } from "../text.js";

const MOST_ROWS = 40;

interface Flags extends LoadFlags {
  json?: boolean;
  all?: boolean;
}

type Summary = TraceInfo & { steps: Step[]; tools: ToolAvailability[] };

function describe(summary: Summary, mostRows: number): string {
  const { hosts, processes, runs } = summary;
  function section<Row>(title: string, rows: Row[], columns: Column<NoInfer<Row>>[]): string {
    if (rows.length === 0) return `${title}: none`;
    const rest = rows.length - mostRows;
    const more = rest > 0 ? `\n… and ${formatCount(rest)} more; --all lists them` : "";
    return `${title} (${formatCount(rows.length)})\n${textTable(columns, rows.slice(0, mostRows))}${more}`;
  }
  const hostColumn: Column<{ host: number }>[] =
    hosts.length > 1 ? [{ title: "Host", cell: ({ host }) => hosts[host]?.name ?? "" }] : [];

  const run = summary.run ? `, run ${safeText(summary.run)}` : "";
  const sections = [
    `${formatCount(summary.events)} events over ${formatDuration(summary.durationMs)} (${summary.format}${run})`,
    runs.length > 1 &&
      section("Runs", runs, [
        { title: "Hosts", align: "right", cell: (each) => String(each.hosts.length) },
        { title: "Name", cell: (each) => each.name },
      ]),
    section("Hosts", hosts, [
      { title: "Name", cell: (host) => host.name },
      { title: "Events", align: "right", cell: (host) => formatCount(host.events) },
      { title: "Offset", align: "right", cell: (host) => formatDuration(host.offsetMs) },
      {
        title: "Clock",
        cell: ({ clockMethod, clockUncertaintyMs: ms }) =>
          clockMethod + (ms === null ? "" : ` ±${formatDuration(ms)}`),
      },
      { title: "File", cell: (host) => host.file },
    ]),
    section("Tracks", summary.tracks, [
      { title: "Id", align: "right", cell: (track) => String(track.id) },
      ...hostColumn,
      { title: "Kind", cell: (track) => track.kind },
      { title: "Events", align: "right", cell: (track) => formatCount(track.events) },
      {
        title: "Process/track",
        cell: (track) => `${processes[track.process]?.name}/${track.name}`,
      },
    ]),
    section("Steps", summary.steps, [
      ...hostColumn,
      { title: "Start", align: "right", cell: (step) => formatDuration(step.startMs) },
      { title: "Duration", align: "right", cell: (step) => formatDuration(step.durationMs) },
      { title: "Kind", cell: (step) => step.kind },
      { title: "Name", cell: (step) => step.name + (step.inferred ? " (inferred)" : "") },
    ]),
    section("Tools", summary.tools, [
      { title: "Name", cell: (tool) => tool.name },
      { title: "Available", cell: (tool) => (tool.available ? "yes" : `no: ${tool.reason}`) },
    ]),
  ];
  return sections.filter(Boolean).join("\n\n");
}

export function register(program: Command): void {
  const command = program
    .command("info")
    .description("list a profile's hosts, tracks, steps and tools")
    .argument("<path...>", PATHS_HELP)
    .option("--all", `list every row, not the first ${MOST_ROWS} of each table`)
    .option("--json", "print JSON");
  addLoadFlags(command).action((paths: string[], flags: Flags) =>
    withTrace(paths, flags, async (trace) => {
      const summary = { ...trace.info, steps: await trace.steps(), tools: await trace.tools() };
      if (flags.json) printJson(summary);
      else print(describe(summary, flags.all ? Infinity : MOST_ROWS));
    }),
  );
}
