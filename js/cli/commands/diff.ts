import { type Command, InvalidArgumentError, Option } from "commander";
import { type Diff, diff } from "../../engine/index.js";
import { diffMarkdown, diffText, printDiffCsv } from "../diff-report.js";
import { parseCount, parseNumber } from "../flags.js";
import { addLoadFlags, type LoadFlags, withTrace } from "../load.js";
import { print, printJson } from "../report.js";

const TEXT_ROWS = 10;

interface Flags extends LoadFlags {
  json?: boolean;
  csv?: boolean;
  markdown?: boolean;
  limit?: number;
  failAbove?: number;
  runA?: string;
  runB?: string;
}

function parsePercent(text: string): number {
  const percent = parseNumber(text.replace(/%$/, ""));
  if (percent < 0) throw new InvalidArgumentError("It must not be below zero.");
  return percent;
}

async function report(result: Diff, { json, csv, markdown, limit }: Flags): Promise<void> {
  if (json) printJson(result);
  else if (csv) await printDiffCsv(result, limit ?? Infinity);
  else print((markdown ? diffMarkdown : diffText)(result, limit ?? TEXT_ROWS));
}

/** Says on standard error whether B passes. A comparison that cannot be made does not pass. */
function passesGate({ basis, time }: Diff, limitPercent: number): boolean {
  const what = basis === "step" ? "median step" : `${time.name.toLowerCase()} (a run has no steps)`;
  if (time.percent === null || !time.b) {
    console.error(`Gate failed: ${time.a ? "B" : "A"} has no ${what} to compare.`);
    return false;
  }
  const passes = time.percent <= limitPercent;
  const change = `${time.percent > 0 ? "+" : ""}${time.percent.toFixed(2)}%`;
  const verdict = passes ? "passed" : "failed";
  console.error(
    `Gate ${verdict}: the ${what} changed by ${change}; the limit is +${limitPercent}%.`,
  );
  return passes;
}

export function register(program: Command): void {
  const command = program
    .command("diff")
    .description("compare two runs: step time, its breakdown, ops, kernels and peak memory")
    .argument("<a>", "the earlier run: a profile, or a folder or archive of its hosts")
    .argument("<b>", "the run to judge")
    .option(
      "--fail-above <percent>",
      "exit with 1 if B's median step is this much slower",
      parsePercent,
    )
    .option(
      "--limit <n>",
      `the most rows of a table (default: ${TEXT_ROWS}; all as CSV)`,
      parseCount,
    )
    .addOption(new Option("--json", "print JSON, with every row").conflicts("limit"))
    .addOption(new Option("--csv", "print CSV").conflicts("json"))
    .addOption(new Option("--markdown", "print Markdown").conflicts(["json", "csv"]));
  addLoadFlags(command)
    .option("--run-a <name>", "the run to take from A, where it is a logdir")
    .option("--run-b <name>", "the run to take from B")
    .action(async (pathA: string, pathB: string, flags: Flags) => {
      const result = await withTrace([pathA], { ...flags, run: flags.runA ?? flags.run }, (a) =>
        withTrace([pathB], { ...flags, run: flags.runB ?? flags.run }, (b) => diff(a, b)),
      );
      await report(result, flags);
      if (flags.failAbove !== undefined && !passesGate(result, flags.failAbove))
        process.exitCode = 1;
    });
}
