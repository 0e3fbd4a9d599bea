/** Markdown in which what comes from a profile stays text. */

import { type Column, safeLines, safeText } from "./text.js";

/** An underscore inside a word does nothing, and the names of kernels are full of them. */
const INLINE_MARKUP =
  /[\\`*[\]|~#$]|(?<![\p{L}\p{N}]_*)_|_(?!_*[\p{L}\p{N}])|:(?=\/\/)|(?<=www)\./giu;
const LIST_MARKER = /(?:^[+-]|(?<=^\d+)[.)])(?= )/;

/** Keeps a profile's names from becoming markup, links or mentions. */
export function markdownText(text: string): string {
  return safeText(text)
    .trim()
    .replace(INLINE_MARKUP, "\\$&")
    .replace(LIST_MARKER, "\\$&")
    .replace(/[&<>@]/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function markdownTable<Row>(columns: Column<Row>[], rows: readonly Row[]): string {
  return [
    columns.map(({ title }) => title),
    columns.map(({ align }) => (align === "right" ? "--:" : "---")),
    ...rows.map((row) => columns.map((column) => markdownText(column.cell(row)))),
  ]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}

export function markdownCode(language: string, code: string): string {
  const runs = code.match(/`+/g) ?? [];
  const fence = "`".repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${language}\n${safeLines(code)}\n${fence}`;
}
