/** An explanation as text or Markdown. */

import type { Explanation, Finding, StepKind } from "../engine/index.js";
import { markdownCode, markdownTable, markdownText } from "./markdown.js";
import { formatCell } from "./table-text.js";
import {
  type Column,
  formatBytes,
  formatCount,
  formatDuration,
  safeText,
  textTable,
} from "./text.js";
import { describeUtilisation } from "./utilisation-text.js";

const BAR_CHARACTERS = 30;
const MOST_ROWS = 12;
const LONGEST_FIGURE = 100;
const SMALLEST_SHARE = 0.0005;

type TypicalStep = NonNullable<Explanation["typicalStep"]>;
type Suggestion = Explanation["suggestions"][number];

function partsOf({ durationMs, partsMs }: TypicalStep) {
  return Object.entries(partsMs)
    .filter(([, ms]) => ms >= SMALLEST_SHARE * durationMs && ms > 0)
    .sort(([, a], [, b]) => b - a)
    .map(([part, ms]) => ({ part, ms, share: ms / durationMs }));
}

function describeStep(step: TypicalStep): string {
  return partsOf(step)
    .map(({ part, ms, share }) => {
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

/** Its figures, its advice and its place, a line each. */
function factsOf({ costMs, figures, advice, range, events }: Finding): string[] {
  const cost = costMs === null ? [] : [`Cost: ${formatDuration(costMs)}`];
  const ids = events.map(({ id }) => id).join(", ");
  const lines = [
    [...cost, ...figures.map(describeFigure)].join("; "),
    advice && `Try: ${advice}`,
    range &&
      `See: ${range.startMs.toFixed(3)} to ${range.endMs.toFixed(3)} ms` +
        (ids && `, ${events.length > 1 ? "events" : "event"} ${ids}`),
  ];
  return lines.flatMap((line) => (line ? [line] : []));
}

function describeFinding(finding: Finding, index: number): string {
  const evidence = finding.evidence.map((sentence) => `- ${sentence}`);
  const lines = [`${index + 1}. ${finding.summary}`, ...evidence, ...factsOf(finding)];
  return lines.map(safeText).join("\n   ");
}

/** The sizes of a server's iterations have a row each, under their kind's. */
function describeKinds(kinds: StepKind[], table: typeof textTable): string {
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
  return table(columns, rows);
}

function gainOf({ gainMs, baselineMs }: Suggestion): string {
  return `${((100 * gainMs) / baselineMs).toFixed(0)}%`;
}

function describeSuggestions(suggestions: Suggestion[]): string {
  const lines = suggestions.map(
    (suggestion) => `${gainOf(suggestion).padStart(6)}  ${safeText(suggestion.summary)}`,
  );
  return lines.length > 0
    ? ["What a change would gain (see tracelane what-if):", ...lines].join("\n")
    : "";
}

export function explanationText(explanation: Explanation): string {
  const { summary, typicalStep, kinds, utilisation, findings, suggestions } = explanation;
  const parts = typicalStep && describeStep(typicalStep);
  const sections = [
    safeText(summary),
    parts,
    describeKinds(kinds, textTable).replace(/^(?=.)/gm, "  "),
    describeUtilisation(utilisation),
    ...findings.map(describeFinding),
    describeSuggestions(suggestions),
  ];
  return sections.filter(Boolean).join("\n\n");
}

function findingMarkdown(finding: Finding, index: number): string {
  const items = [...finding.evidence, ...factsOf(finding)];
  return [
    `### ${index + 1}. \`${finding.code}\``,
    markdownText(finding.summary),
    items.map((item) => `- ${markdownText(item)}`).join("\n"),
    markdownCode("sql", finding.query),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function explanationMarkdown(explanation: Explanation): string {
  const { summary, typicalStep, kinds, utilisation, findings, suggestions } = explanation;
  const parts = typicalStep ? partsOf(typicalStep) : [];
  const partColumns: Column<(typeof parts)[number]>[] = [
    { title: "Part of the step", cell: ({ part }) => part },
    { title: "Time", align: "right", cell: ({ ms }) => formatDuration(ms) },
    { title: "Share", align: "right", cell: ({ share }) => `${(100 * share).toFixed(1)}%` },
  ];
  const gainColumns: Column<Suggestion>[] = [
    { title: "Gain", align: "right", cell: gainOf },
    { title: "Change", cell: (suggestion) => suggestion.summary },
  ];
  const arithmetic = describeUtilisation(utilisation).split("\n").filter(Boolean);
  const sections = [
    markdownText(summary),
    parts.length > 0 && markdownTable(partColumns, parts),
    describeKinds(kinds, markdownTable),
    arithmetic.map((line) => `- ${markdownText(line)}`).join("\n"),
    findings.length > 0 && "## Findings",
    ...findings.map(findingMarkdown),
    suggestions.length > 0 &&
      `## What a change would gain\n\n${markdownTable(gainColumns, suggestions)}`,
  ];
  return sections.filter(Boolean).join("\n\n");
}
