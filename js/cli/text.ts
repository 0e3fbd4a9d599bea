/** Text for terminals. What comes from a profile must stay text there. */

/** Control characters, and those that reorder or break a line. */
const unsafe = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** One line that a terminal shows and does not obey. */
export function safeText(text: string): string {
  return text.replace(unsafe, escapeCharacter);
}

/** The same for text that has line breaks of its own. */
export function safeLines(text: string): string {
  return text.split(/\r?\n/).map(safeText).join("\n");
}

/** JSON escapes only some control characters by itself. */
export function jsonText(value: unknown): string {
  return safeLines(JSON.stringify(value, null, 2));
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

/** About four significant digits, in the unit that suits. */
export function formatDuration(ms: number): string {
  if (ms === 0) return "0";
  const size = Math.abs(ms);
  const [scale, unit] =
    size >= 1e3 ? [1e-3, "s"] : size >= 1 ? [1, "ms"] : size >= 1e-3 ? [1e3, "µs"] : [1e6, "ns"];
  const scaled = size * scale;
  return `${(ms * scale).toFixed(scaled >= 100 ? 1 : scaled >= 10 ? 2 : 3)} ${unit}`;
}

export function formatBytes(bytes: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(Math.abs(bytes), 1)) / 10), 4);
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${units[power]}`;
}

export interface Column<Row> {
  title: string;
  cell(row: Row): string;
  align?: "left" | "right";
}

/** Aligned columns under a header. On a terminal, the last column is cut to fit. */
export function textTable<Row>(columns: Column<Row>[], rows: readonly Row[]): string {
  const cells = [
    columns.map(({ title }) => title),
    ...rows.map((row) => columns.map((column) => safeText(column.cell(row)))),
  ];
  const widths = columns.map((_, i) => cells.reduce((w, line) => Math.max(w, line[i]!.length), 0));
  const pad = (text: string, i: number) => {
    if (columns[i]?.align === "right") return text.padStart(widths[i]!);
    return i === columns.length - 1 ? text : text.padEnd(widths[i]!);
  };
  const leadWidth = widths.slice(0, -1).reduce((sum, width) => sum + width + 2, 0);
  const room = Math.max(process.stdout.columns || Infinity, leadWidth + 30);
  const fit = (line: string) => (line.length > room ? `${line.slice(0, room - 1)}…` : line);
  return cells.map((line) => fit(line.map(pad).join("  "))).join("\n");
}
