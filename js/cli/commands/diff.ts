import { type Command, InvalidArgumentError, Option } from "commander";
import { type Diff, diff } from "../../engine/index.js";
import { diffMarkdown, diffText, printDiffCsv } from "../diff-report.js";
import { parseCount, parseNumber } from "../flags.js";
import { addLoadFlags, type LoadFlags, withTrace } from "../load.js";
import { print, printJson } from "../report.js";

const TEXT_ROWS = 10;

const GATES = {
  recurring: "time from step to step",
  median: "median step",
  mean: "mean step",
  p99: "p99 step",
  memory: "peak memory",
};

interface Flags extends LoadFlags {
  json?: boolean;
  csv?: boolean;
  markdown?: boolean;
  limit?: number;
  failAbove?: number;
  gate: keyof typeof GATES;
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
function passesGate(result: Diff, asked: Flags["gate"], limitPercent: number): boolean {
  // Snapshots have nothing else to compare.
  const gate = !result.hasTimes && asked === "recurring" ? "memory" : asked;
  const isBusyTime = result.hasTimes && result.basis === "busy" && gate !== "memory";
  const what = isBusyTime ? `${result.time.name.toLowerCase()} (a run has no steps)` : GATES[gate];
  const time = isBusyTime || gate === "recurring" ? result.time : result.measures[gate];
  if (!time || time.percent === null || !time.b) {
    const lacking = time ? (time.a ? "B" : "A") : "a run";
    console.error(`Gate failed: ${lacking} has no ${what} to compare.`);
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
    .description(
      "compare two runs: step time, its breakdown, families, modules, ops, kernels and memory",
    )
    .argument("<a>", "the earlier run: a profile, or a folder or archive of its hosts")
    .argument("<b>", "the run to judge")
    .option(
      "--fail-above <percent>",
      "exit with 1 if what recurs in B is this much slower",
      parsePercent,
    )
    .addOption(
      new Option("--gate <measure>", "what --fail-above judges")
        .choices(Object.keys(GATES))
        .default("recurring"),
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
      if (flags.failAbove !== undefined && !passesGate(result, flags.gate, flags.failAbove))
        process.exitCode = 1;
    });
}
