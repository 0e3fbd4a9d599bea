import { type Command, Option } from "commander";
import type { Instruction, ProgramLine, Trace } from "../../engine/index.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { print, printJson, write } from "../report.js";
import { tableText } from "../table-text.js";
import { formatCount, formatDuration, safeLines, safeText } from "../text.js";

const PAGE_LINES = 10_000;
const TIME_WIDTH = 10;

interface Flags extends LoadFlags {
  program?: string;
  instruction?: string;
  search?: string;
  metadata?: boolean;
  times: boolean;
  list?: boolean;
  json?: boolean;
}

async function printText(
  trace: Trace,
  { program, search, metadata, times, json }: Flags,
): Promise<void> {
  for (let offset = 0, end = 1; offset < end; offset += PAGE_LINES) {
    const page = await trace.programText({ program, search, metadata, offset, limit: PAGE_LINES });
    const margin = ({ deviceMs }: ProgramLine): string =>
      times && page.mostMs > 0
        ? `${(deviceMs === null ? "" : formatDuration(deviceMs)).padStart(TIME_WIDTH)}  `
        : "";
    const lines = page.lines.map((line, i) =>
      json
        ? `${offset + i > 0 ? "," : ""}\n  ${safeLines(JSON.stringify(line))}`
        : `${(margin(line) + safeText(line.text)).trimEnd()}\n`,
    );
    await write((json && offset === 0 ? "[" : "") + lines.join(""));
    end = page.totalLines;
  }
  if (json) await write("\n]\n");
}

function describe(instruction: Instruction): string {
  const { deviceMs, calls, event } = instruction;
  const facts: [string, string | null][] = [
    ["Program", `${instruction.program}, in ${instruction.computation}`],
    [
      "Time",
      deviceMs === null
        ? null
        : `${formatDuration(deviceMs)} in ${formatCount(calls ?? 0)} runs; the longest is event ${event}`,
    ],
    ["Sharding", instruction.sharding],
    ["Scope", instruction.scope],
    ["Users", instruction.users.join(", ")],
    ["Called by", instruction.caller],
    ...instruction.stack.map((frame, i): [string, string] => [i === 0 ? "Stack" : "", frame]),
  ];
  const lines = facts
    .filter(([, value]) => value)
    .map(([label, value]) => `  ${label.padEnd(9)}  ${value}`);
  return [instruction.text, ...lines].map(safeText).join("\n");
}

async function run(trace: Trace, flags: Flags): Promise<void> {
  const { program, instruction, json } = flags;
  if (instruction !== undefined) {
    const found = await trace.instruction({ program, instruction });
    return json ? printJson(found) : print(describe(found));
  }
  const hasChoice = trace.info.programs > 1 && program === undefined && flags.search === undefined;
  if (!flags.list && !hasChoice) return printText(trace, flags);
  const table = await trace.table("programs");
  if (json) printJson(table.rows);
  else print(tableText(table, { showsAll: false }));
  if (!flags.list) console.error("Name one with --program to print it.");
}

export function register(program: Command): void {
  const command = program
    .command("hlo")
    .description("print a compiled XLA program with each instruction's time; of several, list them")
    .argument("<path...>", PATHS_HELP)
    .option("--program <text>", "the costliest program with this in its name or id")
    .option("--instruction <name>", "show all that is known of one instruction")
    .option("--search <words>", "only lines that have each of these words")
    .option("--metadata", "add each instruction's framework op, source and backend settings")
    .option("--no-times", "print the text alone")
    .addOption(
      new Option("--list", "list the programs by their time").conflicts(["instruction", "search"]),
    )
    .option("--json", "print JSON");
  addLoadFlags(command).action((paths: string[], flags: Flags) =>
    withTrace(paths, flags, (trace) => run(trace, flags)),
  );
}
