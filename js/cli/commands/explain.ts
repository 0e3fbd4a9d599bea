import type { Command } from "commander";
import type { Explanation, Finding } from "../../engine/index.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { print, printJson } from "../report.js";
import { formatBytes, formatCount, formatDuration, safeText } from "../text.js";

const BAR_CHARACTERS = 30;
const LONGEST_FIGURE = 100;
const SMALLEST_SHARE = 0.0005;

interface Flags extends LoadFlags {
  json?: boolean;
}

function describeStep({ durationMs, partsMs }: NonNullable<Explanation["typicalStep"]>): string {
  return Object.entries(partsMs)
    .filter(([, ms]) => ms >= SMALLEST_SHARE * durationMs && ms > 0)
    .sort(([, a], [, b]) => b - a)
    .map(([part, ms]) => {
      const share = ms / durationMs;
      const figures = formatDuration(ms).padStart(9) + `${(100 * share).toFixed(1)}%`.padStart(8);
      const bar = "█".repeat(Math.round(share * BAR_CHARACTERS));
      return `  ${part.padEnd(14)}${figures}  ${bar}`.trimEnd();
    })
    .join("\n");
}

function describeFigure({ label, value, unit }: Finding["figures"][number]): string {
  if (typeof value !== "number") {
    const text = value ?? "unknown";
    const cut = text.length > LONGEST_FIGURE ? "… (--json has them all)" : "";
    return `${label}: ${text.slice(0, LONGEST_FIGURE)}${cut}`;
  }
  const format = unit === "ms" ? formatDuration : unit === "bytes" ? formatBytes : formatCount;
  return `${label}: ${format(value)}`;
}

function describeFinding(finding: Finding, index: number): string {
  const { summary, costMs, figures, advice, range, events } = finding;
  const cost = costMs === null ? [] : [`Cost: ${formatDuration(costMs)}`];
  const ids = events.map(({ id }) => id).join(", ");
  const lines = [
    `${index + 1}. ${summary}`,
    [...cost, ...figures.map(describeFigure)].join("; "),
    `Try: ${advice}`,
    range &&
      `See: ${range.startMs.toFixed(3)} to ${range.endMs.toFixed(3)} ms` +
        (ids && `, ${events.length > 1 ? "events" : "event"} ${ids}`),
  ];
  return lines.flatMap((line) => (line ? safeText(line) : [])).join("\n   ");
}

function describe({ summary, typicalStep, findings }: Explanation): string {
  const parts = typicalStep && describeStep(typicalStep);
  return [safeText(summary), parts, ...findings.map(describeFinding)].filter(Boolean).join("\n\n");
}

export function register(program: Command): void {
  const command = program
    .command("explain")
    .description("say where the steps' time goes, what was slow, and what to try")
    .argument("<path...>", PATHS_HELP)
    .option("--json", "print JSON");
  addLoadFlags(command).action((paths: string[], flags: Flags) =>
    withTrace(paths, flags, async (trace) => {
      const explanation = await trace.explain();
      if (flags.json) printJson(explanation);
      else print(describe(explanation));
    }),
  );
}
