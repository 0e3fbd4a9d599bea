import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { withEmptyTrace } from "../../engine/empty-trace.js";
import { type TableOptions, type Trace, TracelaneError } from "../../engine/index.js";
import { parseCount, parseNumber } from "../flags.js";
import { addHardwareFlags } from "../hardware-flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { withProgress } from "../progress-bar.js";
import { print, printJson, write } from "../report.js";
import { describeTables, tableText } from "../table-text.js";
import { safeLines } from "../text.js";

const TEXT_ROWS = 30;
/** JSON and CSV leave in pages, so that no string has to hold a whole table. */
const PAGE_ROWS = 20_000;

interface Flags
  extends
    LoadFlags,
    Pick<
      TableOptions,
      "step" | "kind" | "filter" | "sort" | "offset" | "limit" | "groupBy" | "moment" | "atMs"
    > {
  json?: boolean;
  csv?: boolean;
  ascending?: boolean;
  columns?: string[];
}

async function* pagesOf(trace: Trace, name: string, options: TableOptions) {
  const { totalRows } = await withProgress(trace, trace.table(name, { ...options, limit: 0 }));
  const { offset: first = 0, limit = Infinity } = options;
  const end = Math.max(first, Math.min(totalRows, first + limit));
  let offset = first;
  do {
    yield {
      isFirst: offset === first,
      page: { ...options, offset, limit: Math.min(PAGE_ROWS, end - offset) },
    };
    offset += PAGE_ROWS;
  } while (offset < end);
}

async function printAsJson(trace: Trace, name: string, options: TableOptions): Promise<void> {
  for await (const { isFirst, page } of pagesOf(trace, name, options)) {
    const { rows } = await trace.table(name, page);
    const lines = rows.map((row) => `\n  ${JSON.stringify(row)}`).join(",");
    await write((isFirst ? "[" : ",") + safeLines(lines));
  }
  await write("\n]\n");
}

async function printAsCsv(trace: Trace, name: string, options: TableOptions): Promise<void> {
  for await (const { isFirst, page } of pagesOf(trace, name, options)) {
    const csv = await trace.tableCsv(name, page);
    await write(isFirst ? csv : csv.slice(csv.indexOf("\n") + 1));
  }
}

async function printTable(trace: Trace, name: string, flags: Flags): Promise<void> {
  const info = (await withProgress(trace, trace.tables())).find((table) => table.name === name);
  // A leading "-" asks for descending order in many tools.
  const sort = flags.sort?.replace(/^-/, "");
  const unit = info?.columns.find(({ id }) => id === sort)?.unit;
  const descending = sort !== flags.sort || (!flags.ascending && unit !== "text" && unit !== "id");
  const { step, kind, filter, offset, limit, columns, groupBy, moment, atMs } = flags;
  const options = {
    moment,
    atMs,
    step,
    kind,
    filter,
    offset,
    limit,
    columns,
    groupBy,
    sort,
    descending,
  };
  if (flags.json) await printAsJson(trace, name, options);
  else if (flags.csv) await printAsCsv(trace, name, options);
  else {
    const table = await withProgress(
      trace,
      trace.table(name, { ...options, limit: limit ?? TEXT_ROWS }),
    );
    print(tableText(table, { offset, sort, showsAll: columns !== undefined }));
  }
  if (info?.reason) console.error(`${name} has nothing to show. ${info.reason}`);
}

export function register(program: Command): void {
  const groupBy = new Option("--group-by <what>", "the levels of op_tree");
  const command = program
    .command("table")
    .description(
      "print a table, such as steps or ops; with no name, list the tables and their columns",
    )
    .argument("[name]", "the table")
    .argument("[path...]", PATHS_HELP)
    .option("--step <name|number>", "only what belongs to this step")
    .option("--kind <kind>", "the mean step of this kind, for modules, lines and families")
    .option(
      "--at-ms <ms>",
      "what is alive at this time, for allocations and memory_owners",
      parseNumber,
    )
    .option(
      "--moment <n>",
      "the same after so many allocations and frees, counted from 0",
      parseCount,
    )
    .option("--filter <words>", "only rows that have each of these words")
    .option("--sort <column>", "sort by this column: figures from the largest, names from A")
    .option("--ascending", "sort figures from the smallest")
    .option("--columns <ids>", "only these columns, with commas between them", (text) =>
      text.split(",").map((id) => id.trim()),
    )
    .option("--limit <n>", `the most rows (default: ${TEXT_ROWS}; all as JSON or CSV)`, parseCount)
    .option("--offset <n>", "leave out this many rows first", parseCount)
    .addOption(groupBy.choices(["program", "category", "provenance"]))
    .option("--json", "print an array of row objects")
    .addOption(new Option("--csv", "print CSV").conflicts("json"));
  addLoadFlags(addHardwareFlags(command)).action(
    async (name: string | undefined, paths: string[], flags: Flags) => {
      const catalog = (await withEmptyTrace((trace) => trace.tables())).map((table) => ({
        ...table,
        available: true,
        reason: null,
      }));
      const isTable = catalog.some((table) => table.name === name);
      if (name === "known_devices" && paths.length === 0)
        return withEmptyTrace((trace) => printTable(trace, name, flags));
      if (isTable && paths.length === 0) {
        throw new TracelaneError(
          "invalid-argument",
          `Name a profile: tracelane table ${name} PATH`,
        );
      }
      if (name !== undefined && (isTable || (paths.length > 0 && !existsSync(name)))) {
        return withTrace(paths, flags, (trace) => printTable(trace, name, flags));
      }
      const tables =
        name === undefined
          ? catalog
          : await withTrace([name, ...paths], flags, (trace) => trace.tables());
      if (flags.json) printJson(tables);
      else print(describeTables(tables));
    },
  );
}
