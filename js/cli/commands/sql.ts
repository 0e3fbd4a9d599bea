import { text as readAll } from "node:stream/consumers";
import { type Command, InvalidArgumentError, Option } from "commander";
import { type SqlOptions, type SqlResult, type Trace, TracelaneError } from "../../engine/index.js";
import { parseCount } from "../flags.js";
import { addHardwareFlags } from "../hardware-flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { withProgress } from "../progress-bar.js";
import { print } from "../report.js";
import { formatCell } from "../table-text.js";
import { formatCount, safeLines, safeText, textTable } from "../text.js";

const TEXT_ROWS = 100;
const LONGEST_TEXT = 100;
/** Of the query's line, around a fault. */
const CONTEXT_CHARACTERS = 60;

interface Flags extends LoadFlags, Pick<SqlOptions, "step" | "sort" | "limit"> {
  param?: Record<string, string | number>;
  ascending?: boolean;
  queryMemoryMib?: number;
  json?: boolean;
  csv?: boolean;
}

/** Digits that a number would change, such as those of 007, stay text. */
function parseParameter(text: string, earlier: Flags["param"] = {}): Flags["param"] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined)
    throw new InvalidArgumentError("It must be NAME=VALUE.");
  const isNumber = /^-?(0|[1-9]\d{0,14})(\.\d+)?(e[+-]?\d+)?$/i.test(value);
  return { ...earlier, [name]: isNumber ? Number(value) : value };
}

function shorten(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text;
}

function describe({ columns, rows, truncated }: SqlResult): string {
  const table = textTable(
    columns.map(({ id, unit }, i) => ({
      title: safeText(id),
      align: unit === "text" || unit === "flag" ? "left" : "right",
      cell(row: SqlResult["rows"][number]) {
        // A time that stands for a place would lose too much as "1.234 s".
        const isPlace = unit === "ms" && /^(start|end|time)_ms$/.test(id);
        const text = formatCell(row[id], isPlace ? "number" : unit);
        return i === columns.length - 1 ? text : shorten(text);
      },
    })),
    rows,
  );
  if (rows.length === 0 && !truncated) return `${table}\n(no rows)`;
  return truncated
    ? `${table}\n… more than ${formatCount(rows.length)} ${rows.length === 1 ? "row" : "rows"} (see --limit)`
    : table;
}

function printRows({ rows }: SqlResult): void {
  const lines = rows.map((row) => `\n  ${JSON.stringify(row)}`).join(",");
  print(`[${safeLines(lines)}\n]`);
}

/** The query's line, with a mark under the fault. */
function withPlace(error: unknown, query: string): unknown {
  if (!(error instanceof TracelaneError) || error.offset === null) return error;
  const shown = (text: string) => safeText(text.replaceAll("\t", " "));
  const before = shown(/.*$/.exec(query.slice(0, error.offset).slice(-CONTEXT_CHARACTERS))![0]);
  const after = shown(/^.*/.exec(query.slice(error.offset))![0].slice(0, CONTEXT_CHARACTERS));
  console.error(`${before}${after}\n${" ".repeat(before.length)}^`);
  return new TracelaneError(error.code, error.message);
}

async function optionsOf(trace: Trace, query: string, flags: Flags): Promise<SqlOptions> {
  const { param: parameters, step, queryMemoryMib } = flags;
  const limit = flags.limit ?? (flags.json || flags.csv ? undefined : TEXT_ROWS);
  const maxMemoryBytes = queryMemoryMib === undefined ? undefined : queryMemoryMib * 2 ** 20;
  const options = { parameters, step, limit, maxMemoryBytes };
  if (flags.sort === undefined) return options;
  const sort = flags.sort.replace(/^-/, "");
  const { columns } = await trace.sql(query, { ...options, limit: 1 });
  const unit = columns.find(({ id }) => id === sort)?.unit;
  const descending = sort !== flags.sort || (!flags.ascending && unit !== "text" && unit !== "id");
  return { ...options, sort, descending };
}

async function answer(trace: Trace, query: string, flags: Flags): Promise<void> {
  const options = await optionsOf(trace, query, flags);
  if (flags.csv)
    return void process.stdout.write(await withProgress(trace, trace.sqlCsv(query, options)));
  const result = await withProgress(trace, trace.sql(query, options));
  if (flags.json) printRows(result);
  else print(describe(result));
  for (const note of result.notes) console.error(safeText(note));
}

async function run(given: string, paths: string[], flags: Flags): Promise<void> {
  if (given === "-" && paths.includes("-")) {
    const message = "Standard input can hold the query or the profile, but not both.";
    throw new TracelaneError("invalid-argument", message);
  }
  const query = (given === "-" ? await readAll(process.stdin) : given).replace(/^\ufeff/, "");
  await withTrace(paths, flags, (trace) =>
    answer(trace, query, flags).catch((error: unknown) => {
      throw withPlace(error, query);
    }),
  );
}

export function register(program: Command): void {
  const command = program
    .command("sql")
    .description("ask a question in SQLite's SQL, over the tables that `tracelane table` lists")
    .argument("<query>", "one SELECT; - is standard input")
    .argument("<path...>", PATHS_HELP)
    .option("--param <name=value>", "the value of :name in the query; repeatable", parseParameter)
    .option("--step <name|number>", "narrow the tables to this step")
    .option("--sort <column>", "sort by this column: figures from the largest, names from A")
    .option("--ascending", "sort figures from the smallest")
    .option("--limit <n>", `the most rows (default: ${TEXT_ROWS}; all as JSON or CSV)`, parseCount)
    .option("--query-memory-mib <n>", "the most that the query may use (default: 1024)", parseCount)
    .option("--json", "print an array of row objects")
    .addOption(new Option("--csv", "print CSV").conflicts("json"));
  addLoadFlags(addHardwareFlags(command)).action(run);
}
