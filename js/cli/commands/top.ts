import { type Command, Option } from "commander";
import type { NameStatistics } from "../../engine/index.js";
import {
  addNarrowingFlags,
  addScopeFlags,
  type NarrowingFlags,
  narrowingOf,
  parseCount,
  type ScopeFlags,
  scopeOf,
} from "../flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { print, printCsv, printJson } from "../report.js";
import { type Column, formatCount, formatDuration, textTable } from "../text.js";

const TEXT_ROWS = 30;
const sortFields = { total: "totalMs", self: "selfMs", count: "count", max: "maxMs" } as const;
const timeFields = ["totalMs", "selfMs", "minMs", "p50Ms", "p90Ms", "p99Ms", "maxMs"] as const;
const csvFields = ["name", "count", ...timeFields] as const;

interface Flags extends LoadFlags, ScopeFlags, NarrowingFlags {
  sort: keyof typeof sortFields;
  limit?: number;
  json?: boolean;
  csv?: boolean;
}

function timeColumn(title: string, field: (typeof timeFields)[number]): Column<NameStatistics> {
  return { title, align: "right", cell: (row) => formatDuration(row[field]) };
}

const columns: Column<NameStatistics>[] = [
  timeColumn("Total", "totalMs"),
  timeColumn("Self", "selfMs"),
  { title: "Count", align: "right", cell: (row) => formatCount(row.count) },
  timeColumn("p50", "p50Ms"),
  timeColumn("p90", "p90Ms"),
  timeColumn("p99", "p99Ms"),
  timeColumn("Max", "maxMs"),
  { title: "Name", cell: (row) => row.name },
];

async function report(all: NameStatistics[], flags: Flags): Promise<void> {
  const field = sortFields[flags.sort];
  const limit = flags.limit ?? (flags.json || flags.csv ? Infinity : TEXT_ROWS);
  const rows = all.toSorted((a, b) => b[field] - a[field]).slice(0, limit);
  if (flags.json) return printJson(rows);
  if (flags.csv)
    return printCsv(
      csvFields,
      rows.map((row) => csvFields.map((field) => row[field])),
    );
  print(textTable(columns, rows));
  const rest = all.length - rows.length;
  if (rest > 0) print(`… and ${formatCount(rest)} more names (see --limit)`);
}

export function register(program: Command): void {
  const sort = new Option("--sort <by>", "what to rank by").choices(Object.keys(sortFields));
  const command = program
    .command("top")
    .description("rank names by time: count, total and self time, percentiles")
    .argument("<path...>", PATHS_HELP)
    .addOption(sort.default("total"))
    .option("--limit <n>", `the most names (default: ${TEXT_ROWS} as text, else all)`, parseCount)
    .option("--json", "print JSON")
    .addOption(new Option("--csv", "print CSV").conflicts("json"));
  addLoadFlags(addScopeFlags(addNarrowingFlags(command))).action((paths: string[], flags: Flags) =>
    withTrace(paths, flags, async (trace) => {
      const scope = { ...(await scopeOf(trace, flags)), ...narrowingOf(flags) };
      await report(await trace.statistics(scope), flags);
      const hasDevice = trace.info.processes.some(({ kind }) => kind === "gpu" || kind === "tpu");
      const isNarrowed = flags.device ?? flags.category ?? flags.track;
      if (hasDevice && !isNarrowed && !flags.json && !flags.csv)
        console.error("Threads and devices are ranked together. --device ranks device work alone.");
    }),
  );
}
