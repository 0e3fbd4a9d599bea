import type { Command } from "commander";
import type { Explanation, Finding, StepKind } from "../../engine/index.js";
import { addHardwareFlags } from "../hardware-flags.js";
import { addLoadFlags, type LoadFlags, PATHS_HELP, withTrace } from "../load.js";
import { print, printJson } from "../report.js";
import { formatCell } from "../table-text.js";
import {
  type Column,
  formatBytes,
  formatCount,
  formatDuration,
  safeText,
  textTable,
} from "../text.js";
import { describeUtilisation } from "../utilisation-text.js";

const BAR_CHARACTERS = 30;
const MOST_ROWS = 12;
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
  const { summary, costMs, figures, evidence, advice, range, events } = finding;
  const cost = costMs === null ? [] : [`Cost: ${formatDuration(costMs)}`];
  const ids = events.map(({ id }) => id).join(", ");
  const lines = [
    `${index + 1}. ${summary}`,
    ...evidence.map((sentence) => `- ${sentence}`),
    [...cost, ...figures.map(describeFigure)].join("; "),
    advice && `Try: ${advice}`,
    range &&
      `See: ${range.startMs.toFixed(3)} to ${range.endMs.toFixed(3)} ms` +
        (ids && `, ${events.length > 1 ? "events" : "event"} ${ids}`),
  ];
  return lines.flatMap((line) => (line ? safeText(line) : [])).join("\n   ");
}

/** The sizes of a server's iterations have a row each, under their kind's. */
function describeKinds(kinds: StepKind[]): string {
  const isServer = kinds.some(({ sizes }) => sizes.length > 0);
  if (kinds.length < 2 && !isServer) return "";
  const rows = kinds.slice(0, MOST_ROWS).flatMap((kind) => [
    { ...kind, name: kind.kind },
    ...(kind.sizes.length > 1 ? kind.sizes : []).map((size) => ({
      ...size,
      name: `  ${size.minTokens} to ${size.maxTokens} tokens`,
    })),
  ]);
  const columns: Column<(typeof rows)[number]>[] = [
    { title: "Kind", cell: (row) => row.name },
    { title: "Steps", align: "right", cell: (row) => formatCount(row.steps) },
    { title: "p50", align: "right", cell: (row) => formatDuration(row.p50Ms) },
    { title: "p99", align: "right", cell: (row) => formatDuration(row.p99Ms) },
  ];
  if (isServer)
    columns.push({
      title: "Tokens/s",
      align: "right",
      cell: (row) => formatCell(row.tokensPerSecond, "tokens/s"),
    });
  return textTable(columns, rows).replace(/^/gm, "  ");
}

function describeSuggestions(suggestions: Explanation["suggestions"]): string {
  const lines = suggestions.map(
    ({ summary, gainMs, baselineMs }) =>
      `${((100 * gainMs) / baselineMs).toFixed(0).padStart(5)}%  ${safeText(summary)}`,
  );
  return lines.length > 0
    ? ["What a change would gain (see tracelane what-if):", ...lines].join("\n")
    : "";
}

function describe(explanation: Explanation): string {
  const { summary, typicalStep, kinds, utilisation, findings, suggestions } = explanation;
  const parts = typicalStep && describeStep(typicalStep);
  const sections = [
    safeText(summary),
    parts,
    describeKinds(kinds),
    describeUtilisation(utilisation),
    ...findings.map(describeFinding),
    describeSuggestions(suggestions),
  ];
  return sections.filter(Boolean).join("\n\n");
}

export function register(program: Command): void {
  const command = program
    .command("explain")
    .description("say where the steps' time goes, what was slow, and what to try")
    .argument("<path...>", PATHS_HELP)
    .option("--json", "print JSON");
  addLoadFlags(addHardwareFlags(command)).action((paths: string[], flags: Flags) =>
    withTrace(paths, flags, async (trace) => {
      const explanation = await trace.explain();
      if (flags.json) printJson(explanation);
      else print(describe(explanation));
    }),
  );
}
