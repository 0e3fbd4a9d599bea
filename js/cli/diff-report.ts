/** A diff as text, Markdown or CSV. */

import type { Change, Diff } from "../engine/index.js";
import { markdownText } from "./markdown.js";
import { printCsv } from "./report.js";
import { formatBytes, formatCount, formatDuration, safeText, textTable } from "./text.js";

const LONGEST_MARKDOWN_NAME = 120;

interface Section {
  key: string;
  title: string;
  changes: Change[];
  unit: "ms" | "bytes";
}

function sectionsOf(diff: Diff): Section[] {
  const { basis, time, deviceTime, kinds, devices, parts, ops, kernels, memory } = diff;
  const side = deviceTime ? "device" : "op";
  const per = basis === "step" ? "per step" : "in all";
  const sections: Section[] = [
    { key: "time", title: "Time", changes: diff.hasTimes ? [time] : [], unit: "ms" },
    {
      key: "device-time",
      title: `Work on devices, ${per}`,
      changes: deviceTime ? [deviceTime] : [],
      unit: "ms",
    },
    { key: "kind", title: "Kinds of step", changes: kinds.length > 1 ? kinds : [], unit: "ms" },
    {
      key: "device",
      title: `Compute by device, ${per}`,
      changes: devices.length > 1 ? devices : [],
      unit: "ms",
    },
    { key: "part", title: `Breakdown, ${per}`, changes: parts, unit: "ms" },
    { key: "family", title: `Families, ${side} time ${per}`, changes: diff.families, unit: "ms" },
    {
      key: "shape",
      title: `Calls by shape, ${side} time ${per}`,
      changes: diff.shapes,
      unit: "ms",
    },
    { key: "module", title: `Modules, own ${side} time ${per}`, changes: diff.modules, unit: "ms" },
    { key: "kernel", title: `Kernels, ${per}`, changes: kernels, unit: "ms" },
    { key: "op", title: `Ops, self time ${per}`, changes: ops, unit: "ms" },
    { key: "memory", title: "Peak memory", changes: memory, unit: "bytes" },
    { key: "memory-role", title: "At the peak, by role", changes: diff.memoryRoles, unit: "bytes" },
    {
      key: "memory-owner",
      title: "At the peak, by owner",
      changes: diff.memoryOwners,
      unit: "bytes",
    },
  ];
  return sections.filter(({ changes }) => changes.length > 0);
}

const TITLES = ["A", "B", "Change", "%", "Status", "Name"];

function cellsOf({ name, a, b, delta, percent, status }: Change, unit: Section["unit"]): string[] {
  const format = unit === "ms" ? formatDuration : formatBytes;
  const sign = delta > 0 ? "+" : "";
  return [
    a === null ? "-" : format(a),
    b === null ? "-" : format(b),
    sign + format(delta),
    percent === null ? "-" : `${sign}${percent.toFixed(1)}%`,
    status,
    name,
  ];
}

/** The summary, then each section's first `limit` rows as `table` lays them out. */
function report(
  diff: Diff,
  limit: number,
  summary: string,
  table: (title: string, rows: string[][]) => string,
): string {
  const sections = sectionsOf(diff).map(({ title, changes, unit }) => {
    const rows = changes.slice(0, limit).map((change) => cellsOf(change, unit));
    const rest = changes.slice(limit);
    const noise = rest.filter(({ status }) => status === "noise").length;
    const ofThem = noise === rest.length ? "all" : formatCount(noise);
    const more = `\n\n… and ${formatCount(rest.length)} more, ${ofThem} of them noise (see --limit)`;
    return table(title, rows) + (rest.length > 0 ? more : "");
  });
  return [summary, ...sections].join("\n\n");
}

export function diffText(diff: Diff, limit: number): string {
  const columns = TITLES.map((title, i) => ({
    title,
    align: i < 4 ? ("right" as const) : ("left" as const),
    cell: (row: string[]) => row[i]!,
  }));
  const table = (title: string, rows: string[][]) => `${title}\n${textTable(columns, rows)}`;
  return report(diff, limit, safeText(diff.summary), table).replaceAll("\n\n…", "\n…");
}

export function diffMarkdown(diff: Diff, limit: number): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const shorten = (text: string) =>
    text.length > LONGEST_MARKDOWN_NAME ? `${text.slice(0, LONGEST_MARKDOWN_NAME)}…` : text;
  return report(diff, limit, markdownText(diff.summary), (title, rows) =>
    [
      `### ${title}\n`,
      line(TITLES),
      line(TITLES.map((_, i) => (i < 4 ? "--:" : ":--"))),
      ...rows.map((cells) => line(cells.map((cell) => markdownText(shorten(cell))))),
    ].join("\n"),
  );
}

export function printDiffCsv(diff: Diff, limit: number): Promise<void> {
  const fields = ["name", "a", "b", "delta", "percent", "spread", "status"] as const;
  const rows = sectionsOf(diff).flatMap(({ key, changes, unit }) =>
    changes
      .slice(0, limit)
      .map((change) => [key, ...fields.map((f) => change[f]), unit, diff.basis]),
  );
  return printCsv(["section", ...fields, "unit", "basis"], rows);
}
